// For the fragment shaders of casters.
#define VARYING in
#include "scene/radial_depth.glsl"

// As the depth buffer holds it. A bulb that is modelled inside its lamp's sphere lies behind everything.
float caster_depth() {
#if RADIAL_DEPTH
    float depth = log(length(from_lamp.xyz / from_lamp.w)) * radial_depth.x + radial_depth.y;
    return outside_bulb == 0.0 ? 1.0 : clamp(depth, 0.0, 1.0);
#else
    return clamp(gl_FragCoord.z, 0.0, 1.0);
#endif
}
