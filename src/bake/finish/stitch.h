// Seam stitching: the least-squares change to the texels that makes both sides of each seam filter to the same value.
#pragma once

#include "bake/finish/dilate.h"
#include "bake/texels/seams.h"

namespace gnomon::bake {

void stitch_light(const Seams& seams, const Pages& pages, Plane<vec3>& light, const ProgressScope& scope);

/// Changes only texels in a penumbra, so that full light and full shadow stay exact.
void stitch_mask(const Seams& seams, const Pages& pages, Plane<float>& mask, const ProgressScope& scope);

}  // namespace gnomon::bake
