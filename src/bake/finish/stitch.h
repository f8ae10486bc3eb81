// Changes texels as little as will make both sides of each seam filter to the same value.
#pragma once

#include "bake/finish/dilate.h"
#include "bake/texels/seams.h"

namespace gnomon::bake {

void stitch_light(const Seams& seams, const Pages& pages, Plane<vec3>& light, const Stage& stage);

/// Only penumbra texels move, so full light and full shade stay exact.
void stitch_mask(const Seams& seams, const Pages& pages, Plane<float>& mask, const Stage& stage);

}  // namespace gnomon::bake
