// The declarations that C++ shares with the shaders, by compiling the same files.
#pragma once

#include "core/math.h"

namespace gnomon::glsl {

using glm::clamp, glm::floor, glm::log2, glm::max, glm::min;

using uint = unsigned;

#include "common/uniforms.glsl"
#include "fog/uniforms.glsl"

#define SHARED inline
#include "pages/page_table.glsl"
#undef SHARED

/// The shaders' own rule for which of the sun's maps serves a point. `shadow` stands in for their uniform block.
struct LevelRule {
    ShadowUniforms shadow;

#include "shadows/level_choice.glsl"

    /// For a face that is turned to the sun.
    LevelChoice choose_level(vec3 scene_position) {
        if (shadow.cascade_count > 0) return choose_cascade(scene_position);
        return level_at_lod(page_lod(pixel_size(scene_position) / shadow.pages.unit) - shadow.detail.finer_levels);
    }
};

}  // namespace gnomon::glsl
