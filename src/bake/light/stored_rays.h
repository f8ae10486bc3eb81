// Each texel's first rays. Their hits are stored, and every bounce reuses them.
#pragma once

#include <glm/ext/vector_int3_sized.hpp>
#include <glm/ext/vector_uint3_sized.hpp>

#include "bake/texels/texels.h"

namespace gnomon::bake {

inline constexpr int stored_rays = 8;       // Per texel.
inline constexpr float weight_steps = 127;  // Of a stored ray's weight, which may be up to 2.

struct StoredRays {
    struct Escape {
        Ray ray;
        float radiance = 0;
    };

    std::vector<std::array<int32_t, stored_rays>> hit_texels;   // Texel indices, or -1.
    std::vector<vec3> unbounced;                                // From the sky and from emitters, summed over the rays.
    std::vector<std::array<glm::i8vec3, stored_rays>> leans;    // In `direction_steps`. Empty if none are wanted.
    std::vector<std::array<glm::u8vec3, stored_rays>> weights;  // In `weight_steps`. Empty if there is no glass.
    std::vector<std::vector<float>> guide_weights;              // Per group. Empty for one with no guide.
    std::vector<Escape> brightest_escapes;                      // Per group.

    /// The light that a ray which hit a texel brings back from it.
    template <typename Light>
    Light found(const std::vector<Light>& reflected, size_t texel, int sample) const {
        Light light = reflected[hit_texels[texel][sample]];
        const std::vector<float>& guided = guide_weights[texel / Texels::group_size];
        if (!guided.empty()) light = light * guided[texel % Texels::group_size * stored_rays + sample];
        return weights.empty() ? light : light * (vec3(weights[texel][sample]) / weight_steps);
    }

    /// `light`, and all that the texel's rays bring back.
    template <typename Light>
    Light with_all_found(Light light, const std::vector<Light>& reflected, size_t texel) const {
        for (int sample = 0; sample < stored_rays; ++sample) {
            if (hit_texels[texel][sample] >= 0) light += found(reflected, texel, sample);
        }
        return light;
    }
};

}  // namespace gnomon::bake
