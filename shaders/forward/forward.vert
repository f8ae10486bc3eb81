#include "forward/camera.glsl"
#include "scene/vertex.glsl"

#if MARKING && !LAMPS
layout(std140, binding = shadow_block) uniform ShadowBlock { ShadowUniforms shadow; };
out float gl_CullDistance[2];
#endif

layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 uvs;
layout(location = 3) in vec4 color;
layout(location = 4) in vec4 lightmap_uvs;
layout(location = 5) in vec4 lightmap_pages;
layout(location = 13) in vec2 lift_and_spread;  // See Vertex in src/render/scene/mesh_data.h.
layout(location = 15) in vec4 tangent;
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
#if NORMAL_TEXTURE && INSTANCED
    vec3 along = vec4(tangent.xyz, 0.0) * scene_from_mesh_rows;
    along /= max(max(abs(along.x), abs(along.y)), max(abs(along.z), 1e-30));
    smooth_tangent.xyz = along * inversesqrt(max(dot(along, along), 1e-30));
    smooth_tangent.w = determinant(normal_matrix) < 0.0 ? -tangent.w : tangent.w;
#elif NORMAL_TEXTURE
    smooth_tangent = tangent;
#endif
    terminator = vec2(dot(smooth_normal, from_eye.xyz), scale * lift_and_spread.x);
#if MARKING && !LAMPS
    // Triangles that are turned from the sun read no page, nor do those past the fade. Which side of a triangle shows
    // is known where its normal is farther from edge-on than from the face's.
    vec3 to_eye = camera.orthographic != 0 ? -camera.forward : -normalize(from_eye.xyz);
    float side = has_flag(bent_normals_flag) ? 1.0 : dot(smooth_normal, to_eye);
    bool is_known = has_flag(bent_normals_flag) || (INSTANCED == 0 && abs(side) > lift_and_spread.y + 0.01);
    gl_CullDistance[0] = is_known ? 0.001 - sign(side) * dot(smooth_normal, shadow.sun.direction) : 1.0;
    bool reads_far = MASK_FROM_PAGES != 0 || DYNAMIC_CASTERS != 0;
    gl_CullDistance[1] = reads_far ? 1.0 : 1.001 * shadow.max_distance - dot(from_eye.xyz + eye - shadow.eye, shadow.forward);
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
