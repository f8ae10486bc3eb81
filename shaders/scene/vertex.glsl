// What the vertex shaders of meshes share. Vertices are in scene space, unless they are INSTANCED and have a transform.
#include "common/uniforms.glsl"

layout(location = 0) uniform mat4 clip_from_eye;
layout(location = 1) uniform vec3 eye;

layout(location = 0) in vec4 position;
layout(location = flags_location) in float flags;
#if INSTANCED
layout(location = instance_rows_location) in mat3x4 scene_from_mesh_rows;
#endif

invariant gl_Position;  // The forward pass tests for equal depth.

bool has_flag(int flag) {
    return (int(flags) & flag) != 0;
}

vec3 position_from_eye() {
#if INSTANCED
    return position * scene_from_mesh_rows - eye;
#else
    return position.xyz - eye;
#endif
}
