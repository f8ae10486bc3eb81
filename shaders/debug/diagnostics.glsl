// The colours of the `cascades`, `pages`, `texels` and `lights` views.
#include "common/maths.glsl"
#include "forward/lamps.glsl"
#include "shadows/map_point.glsl"

// Red, yellow, green and blue from near to far, and violet where the mask has taken over. The colours repeat for the
// levels of pages. Each page also has a brightness of its own, and surfaces that need none are grey.
vec3 level_color(Receiver receiver, LevelChoice choice, float fade) {
    const vec3 colors[max_cascades] =
        vec3[](vec3(0.85, 0.16, 0.1), vec3(0.9, 0.65, 0.08), vec3(0.13, 0.62, 0.2), vec3(0.08, 0.35, 0.85));
    const vec3 mask_color = vec3(0.45, 0.33, 0.6);
    vec3 color = mix(colors[choice.level % max_cascades], colors[(choice.level + 1) % max_cascades], choice.next_share);
#if (PAGES && REALTIME_SHADOWS) || LAMP_MAPS
    MapPoint point = locate(receiver, choice.level);
    color = point.slot < 0 ? vec3(0.1) : color * (0.55 + 0.15 * float(page_hash(ivec4(point.page, 0), 2)));
#endif
    return mix(color, mask_color, fade);
}

// A hue for each chart, under a chequerboard of its texels that fades out before it would alias.
vec3 texel_color(vec2 texel, float chart) {
    const float golden_ratio = 0.61803399;  // Its multiples keep neighbouring charts' hues apart.
    vec3 hue = 0.5 + 0.35 * cos(2.0 * pi * (fract(chart * golden_ratio) + vec3(0.0, 1.0, 2.0) / 3.0));
    vec2 width = max(fwidth(texel), 1e-6);
    vec2 wave = clamp((abs(fract(0.5 * texel + 0.25) - 0.5) - 0.25) * 4.0 / width, -1.0, 1.0);
    return hue * (0.8 + 0.2 * wave.x * wave.y * clamp(2.0 - 2.0 * max(width.x, width.y), 0.0, 1.0));
}

// A colour for the number of lights, under a hatching for each kind of shadow that is not a real-time one: dark and
// rising for a mask, red and falling for a lamp that has lost its mask's channel, white and level for no shadow.
vec3 census_color(LightCensus census, ivec2 pixel) {
    const vec3 colors[9] = vec3[](vec3(0.03), vec3(0.05, 0.12, 0.6), vec3(0.03, 0.42, 0.62), vec3(0.08, 0.55, 0.2),
                                  vec3(0.55, 0.7, 0.06), vec3(0.95, 0.62, 0.05), vec3(0.9, 0.35, 0.55),
                                  vec3(0.5, 0.25, 0.85), vec3(0.6));
    const int period = 8;  // Pixels.
    vec3 color = colors[min(census.count, colors.length() - 1)];
    if (census.has_masked && ((pixel.x - pixel.y) & (period - 1)) < 2) color *= 0.25;
    if (census.has_fallen_back && (pixel.x + pixel.y) % period < 2) color = vec3(1.0, 0.02, 0.02);
    if (census.has_unshadowed && pixel.y % period == 0) color = vec3(1.0);
    return color;
}
