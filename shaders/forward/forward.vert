#include "scene/vertex.glsl"

layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 uvs;
layout(location = 3) in vec4 color;
layout(location = 4) in vec4 lightmap_uvs;
layout(location = 5) in vec4 lightmap_pages;
layout(location = 12) in float lift;
#if INSTANCED
layout(location = normal_matrix_location) in mat3 normal_matrix;
#endif
#if LIGHTMAP_TABLE
#include "forward/lightmap_table.glsl"

layout(location = first_entry_location) in int first_entry;
#endif

#define VARYING out
#include "forward/surface_varyings.glsl"

void main() {
    gl_Position = clip_from_eye * vec4(position_from_eye(), 1.0);
    from_eye = vec4(position_from_eye(), position.w);
#if INSTANCED
    vec3 turned = normal_matrix * normal;
    smooth_normal = turned * inversesqrt(max(dot(turned, turned), 1e-36));
    float scale = abs(dot(vec4(normal, 0.0) * scene_from_mesh_rows, smooth_normal));
#else
    smooth_normal = normal;
    float scale = 1.0;
#endif
#if PAGES || LAMP_MAPS
    terminator = vec2(dot(smooth_normal, from_eye.xyz), scale * lift);
#endif
#if FAR_SIDE_FIRST
    drawn_side = gl_InstanceID;
#endif
    is_bent = int(has_flag(bent_normals_flag));
    texture_uvs = uvs;
    vertex_color = color;
    atlas_uvs = lightmap_uvs;
    atlas_pages = lightmap_pages;
#if LIGHTMAP_TABLE
    if (first_entry >= 0) read_lightmap_table(first_entry + int(lightmap_uvs.x), atlas_uvs, atlas_pages);
#endif
}
