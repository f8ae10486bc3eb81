layout(location = 0) uniform mat4 clip_from_eye;
layout(location = 1) uniform vec3 eye;

layout(location = 0) in vec4 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 uvs;
layout(location = 3) in vec4 color;
layout(location = 4) in vec4 lightmap_uvs;
layout(location = 5) in vec4 lightmap_pages;

#define VARYING out
#include "forward/surface_varyings.glsl"

invariant gl_Position;

void main() {
    gl_Position = clip_from_eye * vec4(position.xyz - eye, 1.0);
    from_eye = vec4(position.xyz - eye, position.w);
    smooth_normal = normal;
    texture_uvs = uvs;
    vertex_color = color;
    atlas_uvs = lightmap_uvs;
    atlas_pages = lightmap_pages;
}
