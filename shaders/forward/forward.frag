// Shades a surface or, in the other views, shows one of the terms of its shading.
#include "forward/baked_light.glsl"
#include "forward/baked_reflection.glsl"
#include "debug/diagnostics.glsl"
#include "forward/lamps.glsl"
#include "forward/shading.glsl"
#include "shadows/grazing_detail.glsl"
#include "forward/visibility.glsl"
#include "forward/tone_curve.glsl"
#include "lib/shadowmask.glsl"
#if FOG
#include "fog/scattering.glsl"
#include "forward/dither.glsl"
#endif

#define VARYING in
#include "forward/surface_varyings.glsl"

// Keeps a multisampled edge pixel from reading light outside its triangle, behind a wall or in a gutter. The `centroid`
// qualifier would spoil derivatives. Dividing by an interpolated 1 cancels llvmpipe's use of the pixel centre's w.
#if MULTISAMPLED
#define ON_TRIANGLE(varying_name) (interpolateAtCentroid(varying_name) / interpolateAtCentroid(from_eye).w)
#else
#define ON_TRIANGLE(varying_name) varying_name
#endif

layout(location = 1) uniform vec3 eye;
layout(location = 2) uniform int only_cascade;
layout(early_fragment_tests) in;
layout(location = 0) out vec4 result;
#if GLASS
layout(location = 0, index = 1) out vec4 transmittance;  // Blending multiplies what lies behind by it.
#endif

Visibility realtime_visibility(Receiver receiver, LevelChoice choice) {
    float seen = ONE_CASCADE != 0 ? look_up(receiver, only_cascade).visibility : blended_visibility(receiver, choice);
    return with_tint(seen, receiver, ONE_CASCADE != 0 ? LevelChoice(only_cascade, 0.0, true) : choice);
}

// The shadow terminator. A coarse mesh with smooth normals stands for a curved surface above its triangles. Where the
// light grazes a triangle, the neighbours shadow it although that surface is lit. So there, and only there, the point
// is lifted onto the surface, as Cycles does. With barycentric weights w, vertices V and normals N, its height is half of
//
//   h = sum over the edges of w_i w_j (N_i - N_j).(V_i - V_j) = interpolated(N.V) - interpolated(N).interpolated(V).
//
// That is 0 at the vertices, whose own heights come from src/render/scene/terminator_lifts.h.
float terminator_height() {
#if PAGES || LAMP_MAPS
    vec2 terms = ON_TRIANGLE(terminator);
    float h = terms.x - dot(ON_TRIANGLE(smooth_normal), ON_TRIANGLE(from_eye).xyz);
    return gl_FrontFacing && is_bent == 0 ? lift_share * max(h, 0.0) + terms.y : 0.0;
#else
    return 0.0;
#endif
}

float terminator_lift(vec3 face_normal) {
    return clamp(1.0 - dot(face_normal, lighting.to_sun) / grazing_cosine, 0.0, 1.0) * terminator_height();
}

// The shadows of the dynamic casters alone, which go on past the maximum distance.
Visibility dynamic_visibility(Receiver receiver, LevelChoice choice, float view_depth) {
    receiver.dynamic_only = true;
    choice.level += dynamic_level_offset;
    float fade = shadowmask_fade(view_depth, shadow.dynamic_distance, shadow.fade);
    return fade < 1.0 ? mix(realtime_visibility(receiver, choice), fully_lit, fade) : fully_lit;
}

LightVisibility sun_visibility(vec3 scene_position, Receiver receiver, vec3 face_normal, vec3 place, vec2 pixel_width) {
    LightVisibility sun = LightVisibility(fully_lit, fully_lit, 1.0, fully_lit);
    bool faces_sun = receiver.normal.z < 0.0;
#if REALTIME_SHADOWS
    float lift = PAGES != 0 ? limited_lift(terminator_lift(face_normal), length(scene_position - shadow.eye)) : 0.0;
    LevelChoice choice = choose_level(scene_position, lift, grazing_levels(dot(face_normal, lighting.to_sun)));
    float view_depth = dot(scene_position - shadow.eye, shadow.forward);
    Receiver lifted = receiver;
    lifted.position += lift * receiver.normal;
    if (BEFORE_FADE != 0) {
        sun.fade = 0.0;
    } else if (choice.is_covered) {
        sun.fade = shadowmask_fade(view_depth, shadow.max_distance, shadow.fade);
    }
    if (sun.fade < 1.0) sun.realtime = faces_sun ? realtime_visibility(lifted, choice) : unlit;
#endif
#if defined(VIEW_SHADOWMASK)
    sun.mask = mask_visibility(place, pixel_width, receiver);
#elif defined(VIEW_SHADED)
    if (mask_counts(MASK_MODE, sun.fade)) sun.mask = faces_sun ? mask_visibility(place, pixel_width, receiver) : unlit;
#else
    if (mask_counts(MASK_MODE, sun.fade)) sun.mask = mask_visibility(place, pixel_width, receiver);
#endif
    sun.combined = shadowmask_blend(MASK_MODE, sun.realtime, sun.mask, sun.fade);
#if DYNAMIC_PAGES
    if (sun.fade > 0.0 && faces_sun) {
        Visibility faded_in = sun.fade * shadowmask_blend(MASK_MODE, fully_lit, sun.mask, 1.0);
        sun.combined = max(sun.combined - faded_in * (1.0 - dynamic_visibility(lifted, choice, view_depth)), 0.0);
    }
#endif
    return sun;
}

LightCensus sun_census(LightVisibility sun, vec3 normal) {
    bool is_lit = lighting.sun_irradiance != vec3(0.0) && dot(normal, lighting.to_sun) > 0.0 &&
                  strongest(sun.combined) >= 0.5;
    bool has_mask = (MASK_FROM_LIGHTMAP != 0 || MASK_FROM_SCENE_MAPS != 0) && mask_counts(MASK_MODE, sun.fade);
    return LightCensus(int(is_lit), is_lit && has_mask, false, is_lit && !has_mask && sun.fade == 1.0);
}

vec3 unit_or(vec3 vector, vec3 fallback) {
    float square = dot(vector, vector);
    return square > 1e-36 ? vector * inversesqrt(square) : fallback;
}

void main() {
#if FAR_SIDE_FIRST
    // Culling here lets one call draw both sides of many clusters. Whole triangles go, so derivatives stay defined.
    if (int(gl_FrontFacing) != drawn_side) discard;
#endif
    vec3 dx = dFdx(from_eye.xyz);
    vec3 dy = dFdy(from_eye.xyz);
    vec3 to_eye = camera.orthographic != 0 ? -camera.forward : normalize(-from_eye.xyz);
    vec3 scene_position = eye + ON_TRIANGLE(from_eye).xyz;
    vec3 normal = unit_or(ON_TRIANGLE(smooth_normal) * (gl_FrontFacing || is_bent != 0 ? 1.0 : -1.0), to_eye);
    vec4 both_sides = ON_TRIANGLE(atlas_uvs);
    vec3 place = gl_FrontFacing ? vec3(both_sides.xy, atlas_pages.x) : vec3(both_sides.zw, atlas_pages.y);
#if defined(VIEW_SHADED)
    Surface surface = surface_at(texture_uvs, max(vertex_color, 0.0), normal, to_eye, dx, dy);
#endif

    vec3 face_normal = unit_or(cross(dx, dy), normal);
    Receiver receiver = make_receiver(mat3(shadow.light_from_scene), scene_position, normal, face_normal, dx, dy);
    vec2 pixel_width = fwidth(gl_FrontFacing ? atlas_uvs.xy : atlas_uvs.zw);
    LightVisibility sun = sun_visibility(scene_position, receiver, face_normal, place, pixel_width);
    vec3 ambient = ambient_light(place, scene_position, normal);

#if LAMPS
    LampPixel pixel = lamp_pixel(LampPoint(scene_position, normal, face_normal, terminator_height()), place);
#endif
#if SHOWS_LAMP
    LightUniforms lamp = lights[lamps.shown];
    Incidence incidence = incidence_of(lamp, scene_position);
    LightVisibility shown = lamp_visibility(lamp, incidence, pixel);
    vec3 to_shown = incidence.to_light;
#else
    LightVisibility shown = sun;
    vec3 to_shown = lighting.to_sun;
#endif

#if defined(VIEW_SHADED)
    vec3 sunlight = lighting.sun_irradiance * mix(lighting.shadow_color, vec3(1.0), sun.combined);
    vec3 radiance = surface.emission + baked_reflection(surface, ambient, place, scene_position, normal) +
                    sunlight * reflected(surface, lighting.to_sun);
#if LAMPS
    radiance += lamp_radiance(surface, pixel);
#endif
#if FOG
    radiance = through_fog(radiance, fog_ray_to(ON_TRIANGLE(from_eye).xyz), gl_FragCoord.xy);
#endif
    result = vec4(output_color(radiance), BLENDED != 0 ? surface.alpha : 1.0);
#if GLASS
    result.rgb *= surface.alpha;
    transmittance = vec4(surface.transmittance, 1.0);
#if FOG
    // What lies behind includes the fog before the glass, which must be neither counted twice nor tinted.
    vec3 haze = output_color(through_fog(vec3(0.0), fog_ray_to(ON_TRIANGLE(from_eye).xyz), gl_FragCoord.xy));
    result.rgb = max(result.rgb - (surface.transmittance - (1.0 - surface.alpha)) * haze, 0.0);
#endif
#endif
#if FOG && TONE_MAPPED
    result.rgb = dithered(result.rgb, gl_FragCoord.xy);
#endif
#elif defined(VIEW_FOG)
    result = vec4(vec3(fog_visibility(fog_ray_to(ON_TRIANGLE(from_eye).xyz), gl_FragCoord.xy)), 1.0);
#elif defined(VIEW_VISIBILITY)
    result = vec4(vec3(shown.combined), 1.0);
#elif defined(VIEW_REALTIME)
    result = vec4(vec3(shown.realtime), 1.0);
#elif defined(VIEW_SHADOWMASK)
    result = vec4(vec3(shown.mask), 1.0);
#elif defined(VIEW_LIGHTMAP)
    result = vec4(ambient, 1.0);
#elif defined(VIEW_LIGHTS)
    LightCensus census = sun_census(sun, normal);
#if LAMPS
    count_lamps(census, pixel);
#endif
    result = vec4((0.8 + 0.15 * normal.y + 0.05 * normal.x) * census_color(census, ivec2(gl_FragCoord.xy)), 1.0);
#else
    // Enough shading to show the shapes under the diagram's colours.
    float relief = 0.22 + 0.1 * normal.y + 0.68 * strongest(shown.combined) * sqrt(max(dot(normal, to_shown), 0.0));
#if defined(VIEW_CASCADES) && SHOWS_LAMP && LAMP_MAPS
    LampReceiver found = lamp_receiver(lamp, incidence, pixel.point);
    result = vec4(relief * level_color(found.receiver, found.choice, shown.fade), 1.0);
#elif defined(VIEW_CASCADES)
    LevelChoice choice = choose_level(scene_position, 0.0, grazing_levels(dot(face_normal, lighting.to_sun)));
    result = vec4(relief * level_color(receiver, choice, sun.fade), 1.0);
#elif AMBIENT_FROM_LIGHTMAP
    vec2 texel = place.xy * vec2(textureSize(lightmap, 0).xy);
    result = vec4(sqrt(relief) * texel_color(texel, gl_FrontFacing ? atlas_pages.z : atlas_pages.w), 1.0);
#else
    result = vec4(vec3(0.5 * relief), 1.0);
#endif
#endif
}
