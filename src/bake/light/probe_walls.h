#pragma once

#include "bake/geometry.h"
#include "scene/baked/baked_lighting.h"

namespace gnomon::bake {

/// The planes that hide most of a probe's surroundings from it. The probe belongs at `grid_point`, and is traced from
/// `eye`. `step` is the grid's, in metres.
ProbeWalls find_probe_walls(const Geometry& geometry, const vec3& grid_point, const vec3& eye, const vec3& step);

}  // namespace gnomon::bake
