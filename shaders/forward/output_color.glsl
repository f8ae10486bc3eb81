#include "common/maths.glsl"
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

// Adds about one sRGB step of noise to a tone-mapped colour, which keeps smooth sky and fog from banding.
vec3 dithered(vec3 color, vec2 pixel) {
    float noise = gradient_noise(pixel) - 0.5;
    return color + noise * 2.0 / 255.0 * sqrt(color);
}
