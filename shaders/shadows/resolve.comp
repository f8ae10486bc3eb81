// The shadow library's resolve, with the technique's encoding and the translucent casters.
#include "shadows/resolve.glsl"

#define OWN_ENCODING
#define SOURCE_UNIT blur_source_unit

vec4 encode_sample(float depth) {
    return encode_buffer_value(depth, 0.0);
}

vec4 finish_resolve(vec4 mean, ivec2 texel) {
    return with_translucent_casters(mean, texel);
}

#include "dense/resolve.comp"
