// Depth for the camera and for the sun alike.
#include "scene/material.glsl"

layout(location = 0) uniform mat4 clip_from_eye;
layout(location = 1) uniform vec3 eye;

layout(location = 0) in vec4 position;
#if CUT_OUT
layout(location = 2) in vec4 uvs;
out vec3 uv;  // z is 1.
#endif

invariant gl_Position;  // The forward pass tests for equal depth.

void main() {
    gl_Position = clip_from_eye * vec4(position.xyz - eye, 1.0);
#if CUT_OUT
    uv = vec3(texture_uv(base_color_unit, uvs), position.w);
#endif
}
