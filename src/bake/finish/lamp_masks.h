// The last stages for the lamps' masks. Neighbouring texels may list different lamps, so values are copied, never
// mixed.
#pragma once

#include "bake/light/lamps.h"
#include "scene/baked/lamp_masks.h"

namespace gnomon::bake {

/// Dilates the texels' masks, stops leaks under thin walls, and traces the shadows' edges again at twice the density if
/// `detail`, which is `bake.mask_detail`, allows it.
BakedLayers finish_lamp_masks(const TexelGrid& grid, const Lamps& lamps, std::vector<LampMaskTexel> traced, int detail,
                              const ProgressScope& scope);

}  // namespace gnomon::bake
