// The last steps, from values per texel to planes that are ready to be filtered: denoise, dilate, stitch, thin walls.
#pragma once

#include "bake/finish/dilate.h"
#include "bake/light/bounce.h"
#include "bake/light/direct.h"
#include "bake/texels/seams.h"

namespace gnomon::bake {

struct LightPlanes {
    Plane<vec3> steady;
    Plane<vec3> sun;  // For a white sun of unit intensity.
};

Plane<float> finish_mask(const Surfaces& surfaces, const Seams& seams, const std::vector<Shade>& sun,
                         const Stage& stage);

void denoise(const Surfaces& surfaces, Denoiser denoiser, std::vector<Estimate>& estimates, const Stage& stage);

/// `direct` is empty, or the light per texel of the lights whose `bake` is `all`. It is added after denoising.
LightPlanes finish_light(const Surfaces& surfaces, const Seams& seams, const std::vector<Estimate>& estimates,
                         const std::vector<vec3>& direct, const Stage& stage);

}  // namespace gnomon::bake
