// Filters for the lamps' masks. Neighbouring texels keep a lamp in different channels, so these find it by its id.
#pragma once

#include "bake/finish/dilate.h"
#include "bake/texels/seams.h"
#include "scene/baked/lamp_masks.h"

namespace gnomon::bake {

/// See bake/light/penumbra.h. `masks` has an entry for each texel, from this many rays.
void smooth_lamp_masks(const TexelGrid& grid, std::vector<LampMaskTexel>& masks, uint32_t samples);

/// A wide penumbra has no detail to add, only noise. So where `masks`, from this many rays on the `fine` grid, agree
/// with a gentle slope of the coarse ones, they take that.
void follow_gentle_slopes(const Atlas& atlas, const Plane<LampMaskTexel>& coarse, const TexelGrid& fine,
                          std::span<LampMaskTexel> masks, uint32_t samples);

/// Makes the bilinear filter give the same on both sides of a seam. Changes only texels in a penumbra.
void stitch_lamp_masks(const Seams& seams, const Pages& pages, Plane<LampMaskTexel>& plane);

}  // namespace gnomon::bake
