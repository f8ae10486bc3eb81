// The shadowmask at 2 or 4 times the lightmap's density. Only the texels near a shadow's edge are traced again.
#pragma once

#include "bake/light/direct.h"

namespace gnomon::bake {

/// `coarse` holds the finished mask at density 1, and its tint if it has one. `detail` is `bake.mask_detail`. Returns
/// the fine mask and a finer tint, or nothing where the detail comes to 1 or there are no edges. Warns if the detail
/// that was asked for does not fit a texture.
BakedLayers bake_fine_shadowmask(const TexelGrid& grid, const BakeLight& sun, const BakedLayers& coarse, int detail,
                                 Warnings& warnings, const ProgressScope& scope);

}  // namespace gnomon::bake
