// Step 1: multisampled depth to blurred moments. For brevity the blur is not separated.

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2DMS light_depth;
layout(binding = 0, rgba16) writeonly uniform image2D moment_map;

void main() {
    const float weights[5] = float[](1.0, 4.0, 6.0, 4.0, 1.0);
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    vec4 sum = vec4(0.0);
    for (int tap = 0; tap < 25; ++tap) {
        ivec2 source = clamp(texel + ivec2(tap % 5, tap / 5) - 2, ivec2(0), textureSize(light_depth) - 1);
        for (int i = 0; i < 4; ++i) {
            float depth = 2.0 * texelFetch(light_depth, source, i).r - 1.0;
            sum += weights[tap % 5] * weights[tap / 5] * msm_moments(depth);
        }
    }
    imageStore(moment_map, texel, msm_quantize(sum / (256.0 * 4.0)));
}
