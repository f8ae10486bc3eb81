#include "common/maths.glsl"

// Adds about one sRGB step of noise to a tone-mapped colour, which keeps smooth sky and fog from banding.
vec3 dithered(vec3 color, vec2 pixel) {
    float noise = gradient_noise(pixel) - 0.5;
    return color + noise * 2.0 / 255.0 * sqrt(color);
}
