#include "common/uniforms.glsl"

layout(std140, binding = camera_block) uniform CameraBlock { CameraUniforms camera; };
