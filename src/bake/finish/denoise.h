#pragma once

#include "bake/layers.h"
#include "bake/texels/texels.h"

namespace gnomon::bake {

/// The `guided` denoiser: an edge-stopping a-trous filter (Dammertz and others, 2010) whose taps follow the surface
/// instead of the atlas. It crosses charts but not walls, and stops at differences that the variance cannot explain.
/// The layers, all RGB, are filtered together so that they share the search for taps. All or none have leans.
void denoise_guided(const TexelGrid& grid, std::span<TracedLayer* const> layers, const ProgressScope& scope);

}  // namespace gnomon::bake
