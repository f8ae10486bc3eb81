// The last stages, which turn any traced layer into one that is ready to be filtered.
#pragma once

#include "bake/layers.h"
#include "bake/texels/seams.h"

namespace gnomon::bake {

/// Denoises those of the layers whose format allows it.
void denoise(const TexelGrid& grid, Denoiser denoiser, std::span<TracedLayer> layers, const ProgressScope& scope);

/// Adds one layer of irradiance, which may be empty, to another.
void add_light_of(const TracedLayer& source, TracedLayer& target);

/// Where a layer's light comes from. It must have leans.
TracedLayer direction_of(const TracedLayer& light, const LayerFormat& format);

/// Dilates, stitches the seams, and stops leaks under thin walls. The geometry must have the layer's density.
BakedLayer finish_layer(const TexelGeometry& texel_geometry, const TracedLayer& layer, const ProgressScope& scope);

}  // namespace gnomon::bake
