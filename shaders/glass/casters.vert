#include "scene/vertex.glsl"

#define VARYING out
#include "scene/radial_depth.glsl"

layout(location = 2) in vec4 uvs;
layout(location = 3) in vec4 color;
out vec4 texture_uvs;
out vec4 vertex_color;

void main() {
    gl_Position = clip_from_eye * vec4(position_from_eye(), 1.0);
    drop_repeated_caster();
    texture_uvs = uvs;
    vertex_color = color;
#if RADIAL_DEPTH
    from_lamp = vec4(position_from_eye(), position.w);
    outside_bulb = float(length(from_lamp.xyz) > radial_depth.z);
#endif
}
