// The shadowmask at 2 or 4 times the lightmap's density. Only the texels near a shadow's edge are traced again.
#pragma once

#include "bake/light/direct.h"

namespace gnomon::bake {

/// `mask` is the finished mask at density 1, and `detail` is `bake.mask_detail`. Returns null where the detail comes
/// to 1, or the mask has no edges. Warns if the detail that was asked for does not fit a texture.
std::shared_ptr<const BakedLayer> bake_fine_shadowmask(const TexelGrid& grid, const BakeLight& sun,
                                                       const BakedLayer& mask, int detail, Warnings& warnings,
                                                       const ProgressScope& scope);

}  // namespace gnomon::bake
