// The first pass: a texel's depth samples to its moments, in layer 0 of the target.
// It needs DEPTH_SAMPLES, SOURCE_UNIT and TARGET_FORMAT, and either moments.glsl or OWN_ENCODING with the two functions
// below.

#ifndef OWN_ENCODING
// `depth` is linear, from 0 to 1.
vec4 encode_sample(float depth) {
    return msm_quantize(msm_moments(2.0 * depth - 1.0));
}

// The place to add casters that are not in the depth buffer.
vec4 finish_resolve(vec4 mean, ivec2 texel) {
    return mean;
}
#endif

layout(local_size_x = 8, local_size_y = 8) in;
#if DEPTH_SAMPLES > 1
layout(binding = SOURCE_UNIT) uniform sampler2DMSArray source;
#else
layout(binding = SOURCE_UNIT) uniform sampler2DArray source;
#endif
layout(binding = 0, TARGET_FORMAT) writeonly uniform image2DArray target;
layout(location = 0) uniform int source_layer;
layout(location = 1) uniform float near_over_far;  // 1 for a parallel projection.

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(texel, imageSize(target).xy))) return;
    // Encode first, then average: the mean of the powers is not the power of the mean.
    vec4 sum = vec4(0.0);
    for (int i = 0; i < DEPTH_SAMPLES; ++i) {
        float stored = texelFetch(source, ivec3(texel, source_layer), i).r;
        sum += encode_sample(near_over_far * stored / (1.0 - stored + near_over_far * stored));
    }
    imageStore(target, ivec3(texel, 0), finish_resolve(sum / float(DEPTH_SAMPLES), texel));
}
