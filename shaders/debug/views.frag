// Every view but `shaded`: one of the terms of a surface's shading, or a diagram.
#include "forward/surface_point.glsl"
#include "forward/light_visibility.glsl"
#include "debug/diagnostics.glsl"
#if FOG
#include "fog/scattering.glsl"
#endif

layout(early_fragment_tests) in;
layout(location = 0) out vec4 result;

vec3 view_color(LitPixel pixel) {
    vec3 normal = pixel.point.normal;
#if SHOWS_LAMP
    LightUniforms light = lights[shadow.shown_lamp];
    Incidence incidence = incidence_of(light, pixel.point.position);
    LightVisibility shown = lamp_visibility(light, incidence, pixel);
#else
    LightUniforms light = shadow.sun;
    Incidence incidence = sun_incidence();
    LightVisibility shown = sun_visibility(pixel);
#endif
    // Enough shading to show the shapes under a diagram's colours.
    float facing = dot(normal, incidence.to_light);
    float relief = 0.22 + 0.1 * normal.y + 0.68 * strongest(shown.combined) * sqrt(max(facing, 0.0));

#if defined(VIEW_FOG)
    return vec3(fog_visibility(fog_ray_to(ON_TRIANGLE(from_eye).xyz), gl_FragCoord.xy));
#elif defined(VIEW_VISIBILITY)
    return vec3(shown.combined);
#elif defined(VIEW_REALTIME)
    return vec3(shown.realtime);
#elif defined(VIEW_SHADOWMASK)
    return vec3(shown.mask);
#elif defined(VIEW_LIGHTMAP)
    return ambient_light(pixel.place, pixel.point.position, normal);
#elif defined(VIEW_LIGHTS)
    return (0.8 + 0.15 * normal.y + 0.05 * normal.x) * census_color(count_lights(shown, pixel), ivec2(gl_FragCoord.xy));
#elif defined(VIEW_CASCADES)
    if (has_missed_page) return vec3(1.0, 0.0, 1.0);
    return relief * level_color(light, incidence, pixel.point, shown.fade);
#elif AMBIENT_FROM_LIGHTMAP
    vec2 texel = pixel.place.xy * vec2(textureSize(lightmap, 0).xy);
    return sqrt(relief) * texel_color(texel, gl_FrontFacing ? atlas_pages.z : atlas_pages.w);
#else
    return vec3(0.5 * relief);
#endif
}

void main() {
    result = vec4(view_color(lit_pixel(surface_point(), lightmap_place())), 1.0);
#if defined(VIEW_LIGHTMAP) && AMBIENT_FROM_LIGHTMAP
    result.a = float(result.rgb != vec3(0.0));  // See forward/fill_cracks.frag.
#endif
}
