// A point's visibility from the maps of Gnomon::shadows. It follows moments.glsl, cascades.glsl and shadowmask.glsl.

// Declare it as the only member of a std140 block. Each vec4 has a component for each map; spare ones repeat the last.
struct GnomonShadows {
    mat4 light_from_world;
    vec4 corner_x;  // In light space. For a spot light, these three are at a z of 1.
    vec4 corner_y;
    vec4 texel_size;
    vec4 sigma;         // Texels.
    vec4 depth_centre;  // The light-space z of depth 0.
    vec4 depth_scale;   // Depth per metre.
    vec4 limit;         // The greatest `csm_distance` that the map serves.
    vec3 eye;
    float max_distance;
    vec3 forward;
    float fade;
    float depth_bias;
    float normal_bias;
    float moment_bias;
    float bleed;
    float cascade_blend;
    int map_count;
    int is_orthographic;
    int is_spot;
    int shadowmask_mode;
};

// From one map, for a point in light space.
float gnomon_map_visibility(GnomonShadows shadows, sampler2DArray maps, int map, vec3 position, vec3 normal,
                            vec3 face_normal) {
    bool is_spot = shadows.is_spot != 0;
    float texel_width = shadows.texel_size[map] * (is_spot ? position.z : 1.0);  // Metres.
    position += normal * (shadows.normal_bias * texel_width);
    vec2 place = is_spot ? position.xy / max(position.z, 1e-20) : position.xy;
    vec2 texel = (place - vec2(shadows.corner_x[map], shadows.corner_y[map])) / shadows.texel_size[map];

    float slope = length(csm_gradient(face_normal, vec3(is_spot ? place : vec2(0.0), 1.0)));
    float bias = shadows.depth_bias * texel_width * csm_bias(slope, csm_blur_spread(shadows.sigma[map]));
    float depth = (position.z - bias - shadows.depth_centre[map]) * shadows.depth_scale[map];
    if (!is_spot) depth = max(depth, CSM_NEAREST_RECEIVER);

    vec4 stored = textureLod(maps, vec3(texel / vec2(textureSize(maps, 0).xy), float(map)), 0.0);
    vec4 moments = msm_bias_16(msm_dequantize(stored), shadows.moment_bias);
    return msm_visibility(msm_hamburger(moments, depth), shadows.bleed);
}

// 1 in light and 0 in shadow. The position and the unit normals are in world space: `normal` is the smooth one, and
// `face_normal` the triangle's, on either side. `mask` is the lightmap's alpha, or 1 where there is none.
float gnomon_visibility(GnomonShadows shadows, sampler2DArray maps, vec3 position, vec3 normal, vec3 face_normal,
                        float mask) {
    vec3 from_eye = position - shadows.eye;
    float fade = shadowmask_fade(dot(from_eye, shadows.forward), shadows.max_distance, shadows.fade);
    float diameter = csm_distance(from_eye, shadows.forward, shadows.is_orthographic != 0);
    if (diameter > shadows.limit.w) fade = 1.0;

    position = (shadows.light_from_world * vec4(position, 1.0)).xyz;
    normal = mat3(shadows.light_from_world) * normal;
    face_normal = mat3(shadows.light_from_world) * face_normal;
    bool faces_light = shadows.is_spot != 0 ? position.z > 0.0 && dot(normal, position) < 0.0 : normal.z < 0.0;

    float realtime = 0.0;
    if (faces_light && fade < 1.0) {
        int map = int(dot(vec3(greaterThan(vec3(diameter), shadows.limit.xyz)), vec3(1.0)));
        realtime = gnomon_map_visibility(shadows, maps, map, position, normal, face_normal);
        float share = csm_next_share(diameter, shadows.limit[map], shadows.cascade_blend);
        if (share > 0.0 && map + 1 < shadows.map_count) {
            realtime = mix(realtime, gnomon_map_visibility(shadows, maps, map + 1, position, normal, face_normal), share);
        }
    }
    return shadowmask_blend(shadows.shadowmask_mode, realtime, mask, fade);
}
