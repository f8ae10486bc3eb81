// The colours of the `cascades`, `pages`, `texels` and `lights` views.
#include "common/maths.glsl"

// Red, yellow, green and blue from near to far, and violet where the mask has taken over. The colours repeat for the
// levels of pages. Each page that was drawn has a brightness of its own. The others are paler, and surfaces that are
// turned from the light are grey.
vec3 level_color(LightUniforms light, Incidence incidence, SurfacePoint point, float fade) {
    const vec3 colors[max_cascades] =
        vec3[](vec3(0.85, 0.16, 0.1), vec3(0.9, 0.65, 0.08), vec3(0.13, 0.62, 0.2), vec3(0.08, 0.35, 0.85));
    const vec3 mask_color = vec3(0.45, 0.33, 0.6);
    bool has_pages = (PAGES != 0 || (PAGES_BESIDE_CASCADES != 0 && SHOWS_LAMP != 0)) && light.first_space >= 0;
    Receiver receiver = page_receiver(light, incidence, point);
    LevelChoice choice = has_pages ? page_choice(receiver) : choose_cascade(point.position);
    vec3 color = mix(colors[choice.level % max_cascades], colors[(choice.level + 1) % max_cascades], choice.next_share);
    if (has_pages) {
        MapPoint place = place_in_pages(receiver, choice.level, shadow.normal_bias);
        bool is_drawn = slot_of(key_of(receiver, place)) >= 0;
        color = is_drawn ? color * (0.55 + 0.15 * float(page_hash(ivec4(place.page, 0), 2))) : mix(color, vec3(0.5), 0.75);
        if (dot(point.normal, incidence.to_light) <= 0.0) color = vec3(0.1);
    }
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

// The lights that reach a pixel, and how they are shadowed there.
struct LightCensus {
    int count;
    bool has_masked;
    bool has_fallen_back;  // One has a mask elsewhere, but other lamps took its channel here.
    bool has_unshadowed;
};

LightCensus count_lights(LightVisibility sun, LitPixel pixel) {
    vec3 normal = pixel.point.normal;
    bool is_lit = lighting.sun_irradiance != vec3(0.0) && dot(normal, lighting.to_sun) > 0.0 && strongest(sun.combined) >= 0.5;
    bool is_masked = (MASK_FROM_LIGHTMAP != 0 || MASK_FROM_PAGES != 0) && mask_counts(MASK_MODE, sun.fade);
    LightCensus census = LightCensus(int(is_lit), is_lit && is_masked, false, is_lit && !is_masked && sun.fade == 1.0);
#if LAMPS
    for (TileList list = lamps_at(ivec2(gl_FragCoord.xy)); list.bits != 0u;) {
        LightUniforms light = lights[next_entry(list)];
        Incidence incidence = incidence_of(light, pixel.point.position);
        is_lit = incidence.strength > 0.0 && dot(normal, incidence.to_light) > 0.0;
        if (strongest(lamp_visibility(light, incidence, pixel).combined) < 0.5 || !is_lit) continue;
        bool has_mask = strongest(baked_lamp_mask(light, pixel)) >= 0.0;
        is_masked = has_mask && mask_counts(LAMP_MASK_MODE, pixel.fade);
        bool has_faded = light.follows_mask_mode != 0 && LAMP_MASK_MODE == shadowmask_off && pixel.fade == 1.0;
        ++census.count;
        census.has_masked = census.has_masked || is_masked;
        census.has_fallen_back = census.has_fallen_back || (LAMP_MASKS != 0 && light.mask_id >= 0 && !has_mask);
        census.has_unshadowed = census.has_unshadowed || (!is_masked && (light.first_space < 0 || has_faded));
    }
#endif
    return census;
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
