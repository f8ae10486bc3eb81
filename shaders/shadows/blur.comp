// The second and third plain passes: one axis of the Gaussian, a texel per thread. The vertical one comes last.
#include "shadows/gaussian.glsl"
#include "shadows/resolve.glsl"

layout(local_size_x = image_group_side, local_size_y = image_group_side) in;
layout(binding = blur_source_unit) uniform sampler2DArray source;
layout(binding = 0, TARGET_FORMAT) writeonly uniform image2DArray target;
layout(location = 0) uniform float weights[BLUR_TAPS];

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_in_map(texel)) return;
    vec4 sum = vec4(0.0);
    for (int i = 0; i < BLUR_TAPS; ++i) {
        ivec2 tap = texel + (i - blur_radius) * (VERTICAL != 0 ? ivec2(0, 1) : ivec2(1, 0));
        sum += weights[i] * texelFetch(source, ivec3(clamp(tap, 0, view.resolution - 1), VERTICAL), 0);
    }
#if VERTICAL
    imageStore(target, ivec3(texel, view.layer), pack_texel(sum, view.moment_bias));
#else
    imageStore(target, ivec3(texel, 1), sum);
#endif
}
