// The light of the lamps: their real-time shadows, joined to their shadowmasks.
#include "forward/baked_light.glsl"
#include "forward/shading.glsl"
#include "lamps/lamp_receiver.glsl"
#include "lib/shadowmask.glsl"
#include "shadows/blend_levels.glsl"

struct LightVisibility {
    float realtime;
    float mask;
    float fade;
    float combined;
};

// What all lamps need to know of a pixel.
struct LampPixel {
    LampPoint point;
    float fade;
    float dynamic_fade;  // Of the dynamic casters' shadows, which may go on past the maximum distance.
#if LAMP_MASKS
    LampMasks masks;
#endif
};

LampPixel lamp_pixel(LampPoint point, vec3 place) {
    LampPixel pixel;
    pixel.point = point;
    float view_depth = dot(point.position - shadow.eye, shadow.forward);
    pixel.fade = shadowmask_fade(view_depth, shadow.max_distance, shadow.fade);
    pixel.dynamic_fade = shadowmask_fade(view_depth, max(shadow.dynamic_distance, shadow.max_distance), shadow.fade);
#if LAMP_MASKS
    pixel.masks = lamp_masks_at(place);
#endif
    return pixel;
}

// Negative where the lamp has no mask.
float baked_lamp_mask(LightUniforms light, LampPixel pixel) {
#if LAMP_MASKS
    if (light.mask_id >= 0) return lamp_mask(pixel.masks, light.mask_id);
#endif
    return -1.0;
}

// The visibility past the static casters and past the dynamic ones, which have pages of their own; 1 where not wanted.
vec2 mapped_visibility(LightUniforms light, Incidence incidence, LampPoint point, bool statics, bool dynamics) {
    vec2 visibility = vec2(1.0);
#if LAMP_MAPS
    if (light.first_space < 0 || !(statics || dynamics)) return visibility;
    LampReceiver found = lamp_receiver(light, incidence, point);
    found.receiver.dynamic_only = !statics;
    bool again;
    do {
        float seen = blended_visibility(found.receiver, found.choice);
        visibility = found.receiver.dynamic_only ? vec2(visibility.x, seen) : vec2(seen, 1.0);
        again = dynamics && !found.receiver.dynamic_only;
        found.receiver.dynamic_only = true;
    } while (again);
#endif
    return visibility;
}

bool mask_counts(int mode, float fade) {
    return mode != shadowmask_off && (mode != shadowmask_distance || fade > 0.0);
}

// Where a lamp has no mask, the pages of its static casters stand in for it, so it never shines through a wall.
// src/render/lamps/lamp_marking.cpp follows these rules for which pages are read.
LightVisibility lamp_visibility(LightUniforms light, Incidence incidence, LampPixel pixel) {
    bool follows = light.follows_mask_mode != 0;
    int mode = follows ? LAMP_MASK_MODE : shadowmask_distance;
    float fade = follows ? pixel.fade : 0.0;
    float dynamic_fade = follows ? pixel.dynamic_fade : 0.0;
    float mask = follows ? baked_lamp_mask(light, pixel) : 1.0;
#if defined(VIEW_SHADOWMASK)
    bool stands_in = mask < 0.0;
#else
    bool stands_in = mask < 0.0 && mask_counts(mode, fade);
#endif
    bool realtime_statics = mode != shadowmask_static && mode != shadowmask_always && fade < 1.0;
    bool dynamics = light.has_dynamic_pages != 0 && mode != shadowmask_static && dynamic_fade < 1.0;
    bool is_lit = incidence.strength > 0.0 && dot(pixel.point.normal, incidence.to_light) > 0.0;
    vec2 mapped =
        mapped_visibility(light, incidence, pixel.point, is_lit && (realtime_statics || stands_in), is_lit && dynamics);

    float realtime = fade < 1.0 ? (realtime_statics ? mapped.x : 1.0) * mapped.y : 1.0;
    if (mask < 0.0) mask = mapped.x;
    float combined = shadowmask_blend(mode, realtime, mask, fade);
    if (shadow.dynamic_distance > shadow.max_distance) {
        float faded_in = fade * shadowmask_blend(mode, 1.0, mask, 1.0);
        combined = max(combined - faded_in * (1.0 - mix(mapped.y, 1.0, dynamic_fade)), 0.0);
    }
    bool is_dark = !is_lit && (light.first_space >= 0 || light.mask_id >= 0);
    return is_dark ? LightVisibility(0.0, 0.0, fade, 0.0) : LightVisibility(realtime, mask, fade, combined);
}

// The loops over lamps test at their end, which saves a software renderer one pass through the body.
vec3 lamp_radiance(Surface surface, LampPixel pixel) {
    LampList list = lamps_at(ivec2(gl_FragCoord.xy));
    vec3 sum = vec3(0.0);
    if (list.count == 0) return sum;
    int i = 0;
    do {
        LightUniforms light = lights[lamp_in(list, i)];
        Incidence incidence = incidence_of(light, pixel.point.position);
        vec3 share = mix(light.shadow_color, vec3(1.0), lamp_visibility(light, incidence, pixel).combined);
        sum += incidence.strength * light.intensity * share * reflected(surface, incidence.to_light);
    } while (++i < list.count);
    return sum;
}

// For the `lights` view: the lights that reach a pixel, and how they are shadowed there.
struct LightCensus {
    int count;
    bool has_masked;
    bool has_fallen_back;  // One has a mask elsewhere, but other lamps took its channel here.
    bool has_unshadowed;
};

void count_lamps(inout LightCensus census, LampPixel pixel) {
    LampList list = lamps_at(ivec2(gl_FragCoord.xy));
    for (int i = 0; i < list.count; ++i) {
        LightUniforms light = lights[lamp_in(list, i)];
        Incidence incidence = incidence_of(light, pixel.point.position);
        bool is_lit = incidence.strength > 0.0 && dot(pixel.point.normal, incidence.to_light) > 0.0;
        if (!is_lit || lamp_visibility(light, incidence, pixel).combined < 0.5) continue;
        bool has_mask = baked_lamp_mask(light, pixel) >= 0.0;
        bool is_masked = has_mask && mask_counts(LAMP_MASK_MODE, pixel.fade);
        bool has_faded = light.follows_mask_mode != 0 && LAMP_MASK_MODE == shadowmask_off && pixel.fade == 1.0;
        ++census.count;
        census.has_masked = census.has_masked || is_masked;
        census.has_fallen_back = census.has_fallen_back || (LAMP_MASKS != 0 && light.mask_id >= 0 && !has_mask);
        census.has_unshadowed = census.has_unshadowed || (!is_masked && (light.first_space < 0 || has_faded));
    }
}
