#pragma once

#include "scene/model/model.h"

namespace gnomon {

/// The tangent of each corner of each triangle, by the rules of MikkTSpace (Mikkelsen, 2008), for which normal maps are
/// baked: corners that agree in position, normal, UV and handedness share the mean of their triangles' directions,
/// weighted by angle.
std::vector<vec4> corner_tangents(const Primitive& primitive, const TextureUse& normal_map);

}  // namespace gnomon
