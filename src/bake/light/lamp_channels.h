// Which lamps get the channels of a texel's mask.
#pragma once

#include "bake/light/lamps.h"
#include "scene/baked/lamp_masks.h"

namespace gnomon::bake {

/// A texel tests this many lamps, the most important first. Of any others it does not know whether they are blocked.
inline constexpr size_t channel_candidates = 32;

inline uint8_t visibility_byte(float visibility) {
    return static_cast<uint8_t>(std::lround(visibility * UINT8_MAX));
}

inline std::array<uint8_t, 3> tint_bytes(const vec3& tint) {
    if (tint == vec3(1)) return LampMaskTexel::white;
    return {tint_byte(tint.r), tint_byte(tint.g), tint_byte(tint.b)};
}

/// The most important lamps that are not blocked. `traced` has an entry for each of `cut.exact`.
inline LampMaskTexel assign_channels(const LightCut& cut, std::span<const DirectLight> traced) {
    LampMaskTexel texel{.overflow = cut.rest.empty() ? 0 : UINT32_MAX};
    size_t channel = 0;
    for (size_t index = 0; index < traced.size(); ++index) {
        const uint8_t visibility = visibility_byte(traced[index].visibility);
        if (visibility == 0) continue;
        if (channel == lamp_channels) {
            texel.overflow |= LampMaskTexel::overflow_bit(cut.exact[index].light);
            continue;
        }
        texel.ids[channel] = static_cast<uint16_t>(cut.exact[index].light);
        texel.tints[channel] = tint_bytes(traced[index].tint);
        texel.visibilities[channel++] = visibility;
    }
    return texel;
}

}  // namespace gnomon::bake
