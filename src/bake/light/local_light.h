// The direct light of everything but the sun and the sky, on all texels.
#pragma once

#include "bake/light/emitters.h"
#include "bake/light/lamps.h"
#include "bake/light/sky_light.h"
#include "scene/baked/lamp_masks.h"

namespace gnomon::bake {

struct LocalLights {
    LocalLights(std::span<const Light> lights, const Atlas& atlas);

    Lamps baked;     // `bake = "all"`.
    Lamps masked;    // `bake = "indirect"`, by id.
    Lamps unmasked;  // `bake = "indirect"`, but without shadows.
    Emitters emitters;
};

/// Each list has an entry for each texel, or is empty if no light adds to it.
struct LocalLight {
    std::vector<vec3> to_bounce;            // Irradiance / pi.
    TracedLayer exact;                      // For the lightmap. It has no noise, and is not denoised.
    TracedLayer sampled;                    // For the lightmap, after denoising.
    std::vector<float> emitter_importance;  // For Emitters::found_by_chance().
    std::vector<LampMaskTexel> masks;
};

LocalLight trace_local_light(const TexelGrid& grid, const LocalLights& lights, const SkyLight& sky, int samples,
                             bool with_leans, const ProgressScope& scope);

}  // namespace gnomon::bake
