#pragma once

#include "core/image.h"

namespace gnomon {

/// Clamped at the edges. `point` is in texels. `fetch` takes a texel, and may return a number or a vector.
template <typename Fetch>
auto bilinear_at(const vec2& point, const ivec2& size, const Fetch& fetch) {
    const vec2 place = glm::clamp(point - 0.5F, vec2(0), vec2(size - 1));
    const ivec2 low(place);
    const vec2 share = place - vec2(low);
    if (share == vec2(0)) return fetch(low);
    const ivec2 high = glm::min(low + 1, size - 1);
    const auto row = [&](int y) { return glm::mix(fetch(ivec2(low.x, y)), fetch(ivec2(high.x, y)), share.x); };
    return glm::mix(row(low.y), row(high.y), share.y);
}

inline vec4 bilinear(const Image<vec4>& image, const vec2& uv) {
    return bilinear_at(uv * vec2(image.size()), image.size(), [&](const ivec2& at) { return image.at(at.x, at.y); });
}

}  // namespace gnomon
