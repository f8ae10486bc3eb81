#pragma once

#include "bake/light/bounce.h"

namespace gnomon::bake {

/// The `guided` denoiser: an edge-stopping a-trous filter (Dammertz and others, 2010) that walks the surface, not the
/// atlas. It crosses charts but not walls, and stops at differences that the samples' variance cannot explain.
void denoise_guided(const Surfaces& surfaces, std::vector<Estimate>& estimates, const Stage& stage);

}  // namespace gnomon::bake
