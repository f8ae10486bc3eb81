#pragma once

#include "core/image.h"

namespace gnomon {

/// The levels after the first, of an sRGB image with holes. Colours are weighted by alpha, so that those of the holes
/// do not show from afar. With a `cutoff` above 0, alpha becomes the share of the texels that pass it.
std::vector<Image<Rgba8>> alpha_mipmaps(const Image<Rgba8>& image, float cutoff);

}  // namespace gnomon
