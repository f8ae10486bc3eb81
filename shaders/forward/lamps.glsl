// The light of the lamps: their real-time shadows, joined to their shadowmasks.
#include "forward/baked_light.glsl"
#include "forward/shading.glsl"
#include "forward/visibility.glsl"
#include "lamps/lamp_receiver.glsl"

struct LightVisibility {
    Visibility realtime;
    Visibility mask;
    float fade;
    Visibility combined;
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
Visibility baked_lamp_mask(LightUniforms light, LampPixel pixel) {
#if LAMP_MASKS
    if (light.mask_id >= 0) return lamp_mask(pixel.masks, light.mask_id);
#endif
    return Visibility(-1.0);
}

// Static and dynamic casters have pages of their own.
struct MappedVisibility {
    Visibility statics;
    Visibility dynamics;
};

// 1 for the casters that are not wanted.
MappedVisibility mapped_visibility(LightUniforms light, Incidence incidence, LampPoint point, bool statics,
                                   bool dynamics) {
    MappedVisibility visibility = MappedVisibility(fully_lit, fully_lit);
#if LAMP_MAPS
    if (light.first_space < 0 || !(statics || dynamics)) return visibility;
    LampReceiver found = lamp_receiver(light, incidence, point);
    found.receiver.dynamic_only = !statics;
    bool again;
    do {
        Visibility seen = with_tint(blended_visibility(found.receiver, found.choice), found.receiver, found.choice);
        visibility.statics = found.receiver.dynamic_only ? visibility.statics : seen;
        visibility.dynamics = found.receiver.dynamic_only ? seen : fully_lit;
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
    Visibility mask = follows ? baked_lamp_mask(light, pixel) : fully_lit;
    bool lacks_mask = strongest(mask) < 0.0;
#if defined(VIEW_SHADOWMASK)
    bool stands_in = lacks_mask;
#else
    bool stands_in = lacks_mask && mask_counts(mode, fade);
#endif
    bool realtime_statics = mode != shadowmask_static && mode != shadowmask_always && fade < 1.0;
    bool dynamics = light.has_dynamic_pages != 0 && mode != shadowmask_static && dynamic_fade < 1.0;
    bool is_lit = incidence.strength > 0.0 && dot(pixel.point.normal, incidence.to_light) > 0.0;
    MappedVisibility mapped =
        mapped_visibility(light, incidence, pixel.point, is_lit && (realtime_statics || stands_in), is_lit && dynamics);

    Visibility realtime = fade < 1.0 ? (realtime_statics ? mapped.statics : fully_lit) * mapped.dynamics : fully_lit;
    if (lacks_mask) mask = mapped.statics;
    Visibility combined = shadowmask_blend(mode, realtime, mask, fade);
    if (shadow.dynamic_distance > shadow.max_distance) {
        Visibility faded_in = fade * shadowmask_blend(mode, fully_lit, mask, 1.0);
        combined = max(combined - faded_in * (1.0 - mix(mapped.dynamics, fully_lit, dynamic_fade)), 0.0);
    }
    bool is_dark = !is_lit && (light.first_space >= 0 || light.mask_id >= 0);
    return is_dark ? LightVisibility(unlit, unlit, fade, unlit) : LightVisibility(realtime, mask, fade, combined);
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
        if (!is_lit || strongest(lamp_visibility(light, incidence, pixel).combined) < 0.5) continue;
        bool has_mask = strongest(baked_lamp_mask(light, pixel)) >= 0.0;
        bool is_masked = has_mask && mask_counts(LAMP_MASK_MODE, pixel.fade);
        bool has_faded = light.follows_mask_mode != 0 && LAMP_MASK_MODE == shadowmask_off && pixel.fade == 1.0;
        ++census.count;
        census.has_masked = census.has_masked || is_masked;
        census.has_fallen_back = census.has_fallen_back || (LAMP_MASKS != 0 && light.mask_id >= 0 && !has_mask);
        census.has_unshadowed = census.has_unshadowed || (!is_masked && (light.first_space < 0 || has_faded));
    }
}
