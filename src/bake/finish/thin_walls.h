// Stops light from leaking under thin walls. Where a floor runs under a wall thinner than the filter, the filter would
// read sunlit texels from inside the room. Those texels are given the darker value of the room. This is done only
// at a room's own walls: outdoors, and at furniture, the foot of a wall is an ordinary shadow edge.
// Darkened texels would show as a line outside, so unwrap/cut_at_walls.h first gives most of them a chart of their own.
#pragma once

#include "bake/finish/dilate.h"
#include "scene/baked/lamp_masks.h"

namespace gnomon::bake {

void darken_light_behind_walls(const TexelGrid& grid, Plane<vec3>& light, const ProgressScope& scope);
void darken_mask_behind_walls(const TexelGrid& grid, Plane<float>& mask, const ProgressScope& scope);
void darken_lamp_masks_behind_walls(const TexelGrid& grid, Plane<LampMaskTexel>& masks, const ProgressScope& scope);

}  // namespace gnomon::bake
