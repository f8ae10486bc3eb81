// Scores a picture of visibility that another program drew.
#pragma once

#include "core/error.h"
#include "core/pixel_rect.h"
#include "core/progress.h"
#include "measure/difference.h"
#include "render/frame.h"

namespace gnomon {

struct Judgement {
    Difference difference;  // From the truth, over the judged pixels.
    Warnings warnings;      // Signs that the picture was not saved as it should be, each as a phrase about it.
};

/// Traces the frame's truth. With a crop, only that part is judged, and `picture` may have its size or the frame's.
Judgement judge_picture(const Image<vec4>& picture, const Frame& frame, const std::optional<PixelRect>& crop,
                        const Progress& progress);

/// The same against a `reference` view that is at hand, and already cropped.
Judgement judge_picture(const Image<vec4>& picture, const Image<vec4>& reference, const std::optional<PixelRect>& crop);

Image<vec4> upside_down(Image<vec4> picture);
Image<vec4> decoded_from_srgb(Image<vec4> picture);

}  // namespace gnomon
