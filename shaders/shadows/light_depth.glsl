// The depth that the sun sees, with DEPTH_SAMPLES samples a texel.
#include "shadows/map_point.glsl"

#if DEPTH_SAMPLES > 1
layout(binding = light_depth_unit) uniform sampler2DMSArray light_depth;
#else
layout(binding = light_depth_unit) uniform sampler2DArray light_depth;
#endif

float sample_depth(ivec2 texel, int layer, int index) {
    return depth_from_buffer(texelFetch(light_depth, ivec3(texel, layer), index).r, layer);
}
