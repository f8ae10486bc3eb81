// The declarations that C++ shares with the shaders, by compiling the same files.
#pragma once

#include "core/math.h"

namespace gnomon::glsl {

using glm::clamp, glm::floor, glm::log2, glm::max, glm::min;

using uint = unsigned;

#include "common/uniforms.glsl"

#define SHARED inline
#include "lamps/lamp_levels.glsl"
#include "shadows/page_table.glsl"
#undef SHARED

/// The shaders' own rule for which shadow map serves a point. `shadow` stands in for their uniform block.
struct LevelRule {
    ShadowUniforms shadow;

    bool uses_pages() const { return shadow.pages.unit > 0; }

#include "shadows/level_choice.glsl"
};

}  // namespace gnomon::glsl
