// The fog's uniform block, which C++ shares with the shaders by compiling the same file.
#pragma once

#include "render/uniforms.h"

namespace gnomon::glsl {

#include "fog/uniforms.glsl"

}  // namespace gnomon::glsl
