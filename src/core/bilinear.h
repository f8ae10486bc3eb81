#pragma once

#include "core/image.h"

namespace gnomon {

/// Clamped at the edges.
inline vec4 bilinear(const Image<vec4>& image, const vec2& uv) {
    const vec2 place = glm::clamp(uv * vec2(image.size()) - 0.5F, vec2(0), vec2(image.size() - 1));
    const ivec2 low(place);
    const ivec2 high = glm::min(low + 1, image.size() - 1);
    const vec2 share = place - vec2(low);
    const auto row = [&](int y) { return glm::mix(image.at(low.x, y), image.at(high.x, y), share.x); };
    return glm::mix(row(low.y), row(high.y), share.y);
}

}  // namespace gnomon
