// The declarations that C++ shares with the shaders, by compiling the same files.
#pragma once

#include "core/math.h"

namespace gnomon::glsl {

using glm::clamp, glm::floor, glm::log2, glm::max;

#include "common/uniforms.glsl"

/// The shaders' own rule for which shadow map serves a point. `shadow` stands in for their uniform block.
struct LevelRule {
    ShadowUniforms shadow;

#include "shadows/level_choice.glsl"
};

}  // namespace gnomon::glsl
