#pragma once

#include "workflow/sweep/sweep.h"

namespace gnomon {

/// Shrunk by a whole factor to suit a sheet, or else enlarged by one, so that a close-up shows its pixels.
Image<Rgba8> thumbnail_of(const Image<vec4>& picture);

/// The rows' thumbnails, each above its values and figures. The values of a second key run across.
Image<Rgba8> contact_sheet(const Sweep& result, std::span<const Image<Rgba8>> thumbnails);

}  // namespace gnomon
