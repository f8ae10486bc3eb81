// A floor that runs under a wall thinner than the filter would carry the light outside into the room. So the dark side
// wins: the texels beyond the wall that the filter reads from within take the room's value. Outdoors a wall's
// foot is a shadow's edge like any other, and is left alone.
#pragma once

#include "bake/finish/dilate.h"

namespace gnomon::bake {

void darken_light_behind_walls(const Surfaces& surfaces, Plane<vec3>& light, const Stage& stage);
void darken_mask_behind_walls(const Surfaces& surfaces, Plane<float>& mask, const Stage& stage);

}  // namespace gnomon::bake
