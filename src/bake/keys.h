// Hashes of a bake's input, which decide what the cache and an earlier bake can supply.
#pragma once

#include "bake/bake.h"
#include "scene/light/lights.h"

namespace gnomon::bake {

/// The positions of the point and spot lights that are baked, in scene space.
std::vector<vec3> lamp_positions(const BakeInput& input);

bool needs_probes(const BakeInput& input);
/// A Lambertian surface with no normal map looks the same wherever its light comes from.
bool needs_directions(const BakeInput& input);
bool needs_texels(const Scene& scene);

/// Hashes everything that the texel geometry depends on, except the sun.
Hash texel_geometry_key(const BakeInput& input);
/// Adds the sun's direction if the layout depends on it; see Atlas::follows_sun.
Hash layout_key(const BakeInput& input, bool follows_sun);

}  // namespace gnomon::bake
