#pragma once

#include "bake/finish/dilate.h"

namespace gnomon::bake {

/// Throws an Error that says how to get it, if this build lacks Open Image Denoise.
void require_oidn();

/// Runs Open Image Denoise's lightmap filter in place, on an image of any height.
void run_oidn(Plane<vec3>& image, size_t width, const ProgressScope& scope);

/// The `oidn` denoiser, on a plane whose gutters are filled. Only the covered texels of the result mean anything.
Plane<vec3> denoise_with_oidn(const TexelGrid& grid, const Plane<vec3>& noisy, const ProgressScope& scope);

}  // namespace gnomon::bake
