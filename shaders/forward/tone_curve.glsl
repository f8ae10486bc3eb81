#include "forward/camera.glsl"

// From radiance to what the target stores. The curve is filmic: a long shoulder, and a toe shallow enough to keep
// the detail in shade. The framebuffer encodes sRGB.
vec3 output_color(vec3 radiance) {
#if TONE_MAPPED
    vec3 x = min(radiance * camera.exposure, 1e4);  // White long before this, and its square still fits.
    return x * (x + 0.14) / (x * (x + 0.36) + 0.09);
#else
    return min(radiance, largest_half);
#endif
}
