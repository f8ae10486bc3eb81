// For the camera's depth, and for all casters.
#include "scene/vertex.glsl"

#define VARYING out
#include "scene/radial_depth.glsl"

#if ALPHA_TESTED || GLASS
layout(location = 2) in vec4 uvs;
layout(location = 3) in vec4 color;
#endif
#if GLASS
out vec4 texture_uvs;
out vec4 vertex_color;
#elif ALPHA_TESTED
#include "scene/material.glsl"

out vec4 uv;  // z is 1. w is 1 less the vertex alpha, so that opaque vertices interpolate exactly.
#endif
#if KEEPS_COVERAGE
layout(location = 1) in vec3 normal;
flat out uint triangle_seed;
#endif

void main() {
    gl_Position = clip_from_eye * vec4(position_from_eye(), 1.0);
#if TRANSLUCENT
    if (has_flag(repeated_face_flag)) gl_Position = vec4(0.0, 0.0, 0.0, 1.0);  // Another triangle casts its shadow.
#endif
#if GLASS
    texture_uvs = uvs;
    vertex_color = color;
#elif ALPHA_TESTED
    uv = vec4(texture_uv(TRANSMISSION_TESTED != 0 ? transmission_unit : base_color_unit, uvs), position.w, 1.0 - color.a);
#endif
#if KEEPS_COVERAGE
    // From the plane, coarsely, so that a card's triangles and an export of it agree.
    uvec4 bits = uvec4(ivec4(mod(vec4(16.0 * normal, 64.0 * dot(normal, position.xyz - material.scene_corner.xyz)) + 0.37, 65536.0)));
    triangle_seed = bits.x * 0x9E3779B1u ^ bits.y * 0x85EBCA77u ^ bits.z * 0xC2B2AE3Du ^ bits.w * 0x27D4EB2Fu;
#endif
#if RADIAL_DEPTH
    from_lamp = vec4(position_from_eye(), position.w);
    outside_bulb = float(length(from_lamp.xyz) > radial_depth.z);
#endif
}
