// A light's visibility: its real-time shadows, joined to its shadowmask. Include surface_point.glsl first.
#include "forward/baked_light.glsl"
#include "forward/visibility.glsl"
#include "pages/corners.glsl"

#if CORNERS && !MARKING
layout(binding = corners_unit) uniform CORNER_SAMPLER corner_bits;
#endif

struct LightVisibility {
    Visibility realtime;
    Visibility mask;
    float fade;
    Visibility combined;
};

// What all lights need to know of a pixel.
struct LitPixel {
    SurfacePoint point;
    vec3 place;  // In the lightmap.
    vec2 uv_width;
    vec3 dx;
    vec3 dy;
    bool is_flat;
    float fade;
    float dynamic_fade;  // Of the dynamic casters' shadows, which may go on past the maximum distance.
    // The lights take 32 bits in turn. A bit of `corners` says that a corner shuts out one of its lights, and that none
    // of the others can reach the pixel: see BaseVerdict.
    uint corners;
    uint may_reach;
    uint light_bit;  // That of the next light.
#if LAMP_MASKS
    LampMasks masks;
#endif
};

LitPixel lit_pixel(SurfacePoint point, vec3 place) {
    LitPixel pixel;
    pixel.point = point;
    pixel.place = place;
    pixel.uv_width = fwidth(gl_FrontFacing ? atlas_uvs.xy : atlas_uvs.zw);
    pixel.dx = dFdx(from_eye.xyz);
    pixel.dy = dFdy(from_eye.xyz);
    pixel.is_flat = is_on_flat_face(point);
    float view_depth = dot(point.position - shadow.eye, shadow.forward);
    pixel.fade = shadowmask_fade(view_depth, shadow.max_distance, shadow.fade);
    pixel.dynamic_fade = shadowmask_fade(view_depth, shadow.dynamic_distance, shadow.fade);
    pixel.corners = 0u;
    pixel.may_reach = 0u;
    pixel.light_bit = 1u;
#if CORNERS && !MARKING
    pixel.corners = packUnorm4x8(texelFetch(corner_bits, ivec2(gl_FragCoord.xy), 0));
#endif
#if CORNERS && !MARKING && MULTISAMPLED
    // A fragment cannot tell which samples are its own, since its mask precedes the depth test. So all must agree.
    for (int i = 1; i < textureSamples(corner_bits); ++i) {
        pixel.corners &= packUnorm4x8(texelFetch(corner_bits, ivec2(gl_FragCoord.xy), i));
    }
#endif
#if LAMP_MASKS
    pixel.masks = lamp_masks_at(place);
#endif
    return pixel;
}

bool mask_counts(int mode, float fade) {
    return mode != shadowmask_off && (mode != shadowmask_distance || fade > 0.0);
}

// Static and dynamic casters have pages of their own. Each is 1 if it is not wanted.
struct PagedVisibility {
    Visibility statics;
    Visibility dynamics;
    bool is_dark;  // While marking: the base has shown that casters stop all the light.
};

PagedVisibility paged_visibility(LightUniforms light, Incidence incidence, inout LitPixel pixel, bool statics,
                                 bool dynamics, float mask) {
    PagedVisibility seen = PagedVisibility(fully_lit, fully_lit, false);
#if PAGES || PAGES_BESIDE_CASCADES
    SurfacePoint point = pixel.point;
    dynamics = DYNAMIC_CASTERS != 0 && dynamics && may_meet_dynamic_caster(light, incidence, point.position);
    if (!statics && !dynamics) return seen;
    bool is_mixed = dynamics && shadow.detail.mixes_casters != 0;
    bool shows_statics = statics;
    statics = statics || is_mixed;
    Receiver receiver = page_receiver(light, incidence, point);
#if MARKING
    Receiver on_plane = receiver;
    if (pixel.is_flat && grazing_share(point, incidence.to_light) > 0.0) on_plane = on_true_plane(light, incidence, point, receiver);
    vec3 to_eye = turn_to_light(light, on_plane, direction_to_eye());
    // The loop's state is in integers. Each boolean would hold two of a GPU's scalar registers, which then spill.
    const int reached = 0, unreached = 1, shut_out = 2;
    int kinds = CORNERS != 0 && dynamics && may_touch_dynamic_caster(point.position, 1.0) ? 2 : 1;
    int limit = shows_statics ? shut_out : (statics ? unreached : reached);  // Of what this kind of caster may decide.
    int darkest = reached;
    do {
        bool is_static = on_plane.kind == static_page;
        CornerVerdict verdict = judge_corner(incidence, point, on_plane, to_eye, pixel.is_flat, is_static ? mask : no_mask);
        if (is_static && limit > reached) receiver.need = verdict.need;
        darkest = max(darkest, verdict.is_shut_out && limit == shut_out ? shut_out : min(int(verdict.is_unreached), limit));
        limit = shut_out;
        on_plane.kind = dynamic_page;
    } while (--kinds > 0);
    seen.is_dark = darkest > reached;
    if (CORNERS != 0 && darkest == shut_out) pixel.corners |= pixel.light_bit;
#endif
#if PAGES_BESIDE_CASCADES
    reads_pages = true;
#endif
    receiver.kind = statics ? static_page : dynamic_page;
    bool again;
    do {
        LevelChoice choice = page_choice(receiver);
        Visibility found = with_tint(blended_visibility(receiver, choice), receiver, choice);
        seen.statics = receiver.kind == static_page ? found : seen.statics;
        seen.dynamics = receiver.kind == static_page ? fully_lit : found;
        again = dynamics && receiver.kind == static_page;
        receiver.kind = dynamic_page;
        if (receiver.need != seen_dark) receiver.need = seen_in_doubt;
    } while (again);
    const float least_light = 1e-4;  // Leaves the dynamic casters' share at 1 in a static shadow.
    if (DYNAMIC_CASTERS != 0 && is_mixed) seen.dynamics = min((seen.dynamics + least_light) / (seen.statics + least_light), 1.0);
#if PAGES_BESIDE_CASCADES
    reads_pages = false;
#endif
#endif
    return seen;
}

Visibility cascade_visibility(LitPixel pixel, LevelChoice choice) {
    SurfacePoint point = pixel.point;
    Receiver receiver = make_receiver(mat3(shadow.light_from_scene), point.position, point.normal, point.face_normal,
                                      pixel.dx, pixel.dy);
    return with_tint(blended_visibility(receiver, choice), receiver, choice);
}

// Where the light lacks a mask, the pages of the static casters stand in for it, at any distance. `fades` is the
// pixel's fade and its dynamic fade.
LightVisibility light_visibility(LightUniforms light, Incidence incidence, inout LitPixel pixel, int mode, vec2 fades,
                                 Visibility mask, bool lacks_mask) {
    bool on_cascades = PAGES == 0 && incidence.is_sun && mode != shadowmask_static;
    LevelChoice cascade = choose_cascade(pixel.point.position);
    float fade = on_cascades && !cascade.is_covered ? 1.0 : fades.x;
    bool has_pages = incidence.is_sun || light.first_space >= 0;
    bool is_near = mode != shadowmask_static && fade < 1.0;
    bool near_statics = is_near && mode != shadowmask_always && !on_cascades;
    bool stands_in = lacks_mask && (SHOWS_MASK != 0 || mask_counts(mode, fade));
    bool dynamics = mode != shadowmask_static && fades.y < 1.0 && !on_cascades;
    bool faces_light = incidence.strength > 0.0 && dot(pixel.point.normal, incidence.to_light) > 0.0;
    bool reads = faces_light && has_pages;
    bool is_baked = !lacks_mask && (incidence.is_sun ? MASK_FROM_LIGHTMAP : light.follows_mask_mode) != 0;
    float known_mask = mode != shadowmask_off && is_baked ? strongest(mask) : no_mask;
    PagedVisibility paged =
        paged_visibility(light, incidence, pixel, reads && (near_statics || stands_in), reads && dynamics, known_mask);
    if (!faces_light) paged.statics = unlit;

    Visibility realtime = fully_lit;
    if (is_near) realtime = (near_statics ? paged.statics : fully_lit) * paged.dynamics;
    if (is_near && on_cascades && MARKING == 0) realtime = cascade_visibility(pixel, cascade);
    if (is_near && !faces_light) realtime = unlit;
    if (lacks_mask) mask = paged.statics;

    // The `realtime` view shows the technique as it is, with its leak in corners.
    float open = (pixel.corners & pixel.light_bit) != 0u ? 0.0 : 1.0;
    if (MARKING != 0 && !faces_light) pixel.corners |= pixel.light_bit;  // Such as the wall that makes the corner.
    if (faces_light && !paged.is_dark) pixel.may_reach |= pixel.light_bit;
    pixel.light_bit = max(pixel.light_bit << 1, 1u);
    Visibility far = lacks_mask ? open * mask : mask;
    Visibility combined = shadowmask_blend(mode, near_statics || (DYNAMIC_CASTERS != 0 && dynamics) ? open * realtime : realtime, far, fade);
    // Dynamic casters also shadow the mask's share, as far as their own fade lags behind.
    Visibility faded_in = max(fade - fades.y, 0.0) * shadowmask_blend(mode, fully_lit, far, 1.0);
    if (DYNAMIC_CASTERS != 0) combined = max(combined - faded_in * (1.0 - open * paged.dynamics), 0.0);
    return LightVisibility(realtime, mask, fade, combined);
}

LightVisibility sun_visibility(inout LitPixel pixel) {
    vec2 fades = MASK_MODE == shadowmask_static ? vec2(1.0) : vec2(pixel.fade, pixel.dynamic_fade);
    // Marking finds corners with the mask, and cascades can end before the fade.
    bool reads_mask = MARKING != 0 || SHOWS_MASK != 0 || PAGES == 0 || mask_counts(MASK_MODE, fades.x);
    Visibility mask = fully_lit;
    if (reads_mask) mask = sun_mask(pixel.place, pixel.uv_width);
    return light_visibility(shadow.sun, sun_incidence(), pixel, MASK_MODE, fades, mask, MASK_FROM_PAGES != 0);
}

// Negative where the lamp has no mask.
Visibility baked_lamp_mask(LightUniforms light, LitPixel pixel) {
#if LAMP_MASKS
    if (light.mask_id >= 0) return lamp_mask(pixel.masks, light.mask_id);
#endif
    return Visibility(-1.0);
}

LightVisibility lamp_visibility(LightUniforms light, Incidence incidence, inout LitPixel pixel) {
    bool follows = light.follows_mask_mode != 0;
    Visibility mask = follows ? baked_lamp_mask(light, pixel) : fully_lit;
    vec2 fades = follows ? vec2(pixel.fade, pixel.dynamic_fade) : vec2(0.0);
    LightVisibility seen = light_visibility(light, incidence, pixel, follows ? LAMP_MASK_MODE : shadowmask_distance,
                                            fades, mask, strongest(mask) < 0.0);
    if (light.first_space < 0 && light.mask_id < 0) return LightVisibility(fully_lit, fully_lit, seen.fade, fully_lit);
    bool is_lit = incidence.strength > 0.0 && dot(pixel.point.normal, incidence.to_light) > 0.0;
    return is_lit ? seen : LightVisibility(unlit, unlit, seen.fade, unlit);
}
