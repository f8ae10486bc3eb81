// What a bake reads of its input.
#pragma once

#include "bake/bake.h"
#include "scene/lights.h"

namespace gnomon::bake {

/// Of the point and spot lights that are baked, in scene space.
std::vector<vec3> lamp_positions(const BakeInput& input);

bool needs_probes(const BakeInput& input);
bool needs_texels(const Scene& scene);

/// Of all that the layout depends on, but for the sun.
Hash groundwork_key(const BakeInput& input);
Hash layout_key(const BakeInput& input, bool follows_sun);

}  // namespace gnomon::bake
