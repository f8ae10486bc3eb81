// What a bake reads of its input.
#pragma once

#include "bake/bake.h"

namespace gnomon::bake {

/// The light that has the mask, or null.
const Light* masked_sun(std::span<const Light> lights);

/// Of the point and spot lights that are baked, in scene space.
std::vector<vec3> lamp_positions(const BakeInput& input);

bool needs_probes(const BakeInput& input);
bool needs_texels(const Scene& scene);

/// Of all that the layout depends on, but for the sun.
Hash groundwork_key(const BakeInput& input);
Hash layout_key(const BakeInput& input, bool follows_sun);

}  // namespace gnomon::bake
