// The shadow library's blur, with the technique's packing.
#include "shadows/resolve.glsl"

#define OWN_ENCODING
#define SOURCE_UNIT blur_source_unit

vec4 finish_blur(vec4 mean) {
    return pack_texel(mean, view.moment_bias);
}

#include "dense/blur.comp"
