#pragma once

#include "bake/finish/dilate.h"

namespace gnomon::bake {

/// Throws an Error that says how to get it, if this build lacks Open Image Denoise.
void require_oidn();

/// The `oidn` denoiser, on a plane whose gutters are filled. Only the covered texels of the result mean anything.
Plane<vec3> denoise_with_oidn(const Surfaces& surfaces, const Plane<vec3>& noisy, const Stage& stage);

}  // namespace gnomon::bake
