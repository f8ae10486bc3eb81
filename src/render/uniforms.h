#pragma once

#include "core/math.h"

/// The blocks, bindings and limits that the shaders declare.
namespace gnomon::glsl {

#include "common/uniforms.glsl"

}  // namespace gnomon::glsl
