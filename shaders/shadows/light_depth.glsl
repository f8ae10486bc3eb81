// The light's depth buffer, with DEPTH_SAMPLES samples a texel.
#include "shadows/map_point.glsl"

#if DEPTH_SAMPLES > 1
layout(binding = light_depth_unit) uniform sampler2DMSArray light_depth;
#else
layout(binding = light_depth_unit) uniform sampler2DArray light_depth;
#endif

// From 0 to 1. `texel.z` is the layer.
float buffer_sample(ivec3 texel, int index) {
    return texelFetch(light_depth, texel, index).r;
}
