// Depth alone, for the camera and for lights.
#include "scene/material.glsl"
#include "scene/vertex.glsl"

#define VARYING out
#include "scene/radial_depth.glsl"

#if ALPHA_TESTED
layout(location = 2) in vec4 uvs;
out vec3 uv;  // z is 1.
#endif

void main() {
    gl_Position = clip_from_eye * vec4(position_from_eye(), 1.0);
#if ALPHA_TESTED
    uv = vec3(texture_uv(base_color_unit, uvs), position.w);
#endif
#if RADIAL_DEPTH
    from_lamp = vec4(position_from_eye(), position.w);
    outside_bulb = float(length(from_lamp.xyz) > radial_depth.z);
#endif
}
