// Step 2, which belongs in the engine's lighting shader. The picture is a floor at depth 0.5, seen from above.

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1) uniform sampler2D moment_map;
layout(binding = 1, r8) writeonly uniform image2D picture;

void main() {
    vec2 uv = (vec2(gl_GlobalInvocationID.xy) + 0.5) / vec2(imageSize(picture));
    float receiver_depth = 0.5 - 0.002;  // With a depth bias.
    float view_depth = 100.0 * uv.y;     // As if the camera stood at the first row.
    float mask = uv.x < 0.5 ? 0.25 : 1.0;  // An engine reads this from its lightmap's alpha.

    vec4 moments = msm_bias_16(msm_dequantize(textureLod(moment_map, uv, 0.0)), 6e-5);
    float realtime = msm_visibility(msm_hamburger(moments, receiver_depth), 0.02);
    float visibility = shadowmask_blend(shadowmask_distance, realtime, mask, shadowmask_fade(view_depth, 65.0, 0.2));

    imageStore(picture, ivec2(gl_GlobalInvocationID.xy), vec4(visibility));
}
