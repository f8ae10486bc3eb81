// The second and third passes: the Gaussian along the rows of the source's layer 0, or the columns of its layer 1.
// It needs BLUR_TAPS, VERTICAL, SOURCE_UNIT and TARGET_FORMAT. With OWN_ENCODING it needs the function below too.

#ifndef OWN_ENCODING
// What is stored for the finished mean.
vec4 finish_blur(vec4 mean) {
    return mean;
}
#endif

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = SOURCE_UNIT) uniform sampler2DArray source;
layout(binding = 0, TARGET_FORMAT) writeonly uniform image2DArray target;
layout(location = 0) uniform int target_layer;
layout(location = 1) uniform float weights[BLUR_TAPS];

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 last = imageSize(target).xy - 1;
    if (any(greaterThan(texel, last))) return;
    vec4 sum = vec4(0.0);
    for (int i = 0; i < BLUR_TAPS; ++i) {
        ivec2 tap = texel + (i - BLUR_TAPS / 2) * ivec2(1 - VERTICAL, VERTICAL);
        sum += weights[i] * texelFetch(source, ivec3(clamp(tap, ivec2(0), last), VERTICAL), 0);
    }
    imageStore(target, ivec3(texel, target_layer), VERTICAL != 0 ? finish_blur(sum) : sum);
}
