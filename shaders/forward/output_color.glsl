#include "forward/camera.glsl"
#include "forward/tone_curve.glsl"

// From radiance to what the target stores. The framebuffer encodes sRGB.
vec3 output_color(vec3 radiance) {
#if TONE_MAPPED
    return tone_curve(min(radiance * camera.exposure, 1e4));  // White long before this, and its square still fits.
#else
    return min(radiance, largest_half);
#endif
}
