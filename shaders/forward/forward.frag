// Shades a surface.
#include "forward/surface_point.glsl"
#include "forward/light_visibility.glsl"
#include "forward/baked_reflection.glsl"
#include "forward/occluders.glsl"
#include "forward/shading.glsl"
#include "forward/output_color.glsl"
#if FOG
#include "fog/scattering.glsl"
#endif

layout(early_fragment_tests) in;
layout(location = 0) out vec4 result;
#if GLASS
layout(location = 0, index = 1) out vec4 transmittance;  // Blending multiplies what lies behind by it.
#endif

#if TRACED
layout(binding = traced_unit) uniform sampler2D traced;  // See Frame::traced. Its first row is the top.
#endif

// `lamp` is -1 for the sun.
Visibility drawn_or_traced(Visibility drawn, int lamp) {
#if TRACED
    const float same_depth = 0.02;
    vec4 truth = texture(traced, vec2(0.0, 1.0) + vec2(1.0, -1.0) * gl_FragCoord.xy / vec2(camera.size));
    if (lamp == shadow.shown_lamp && abs(view_depth_of(gl_FragCoord.z) - truth.a) < same_depth * truth.a) return Visibility(truth.rgb);
#endif
    return drawn;
}

#if LAMPS
// The loop tests at its end, which saves a software renderer one pass through the body.
vec3 lamp_radiance(Surface surface, inout LitPixel pixel) {
    TileList list = lamps_at(ivec2(gl_FragCoord.xy));
    vec3 sum = vec3(0.0);
    if (list.bits == 0u) return sum;
    do {
        int lamp = next_entry(list);
        LightUniforms light = lights[lamp];
        Incidence incidence = incidence_of(light, pixel.point.position);
        Visibility visibility = drawn_or_traced(lamp_visibility(light, incidence, pixel).combined, lamp);
        vec3 share = mix(light.shadow_color, vec3(1.0), visibility);
        sum += incidence.strength * light.intensity * share * reflected(surface, incidence.to_light);
    } while (list.bits != 0u);
    return sum;
}
#endif

void main() {
    SurfacePoint point = surface_point();
    LitPixel pixel = lit_pixel(point, lightmap_place());
    Surface surface = surface_at(texture_uvs, max(vertex_color, 0.0), point.normal, direction_to_eye());

    vec3 ambient = ambient_light(pixel.place, point.position, point.normal);
#if OCCLUDERS && AMBIENT_FROM_PROBES
    ambient -= min(probe_light(point.position, vec3(0.0, -1.0, 0.0)), ambient) *
               lost_floor_light(point.position, point.normal, ivec2(gl_FragCoord.xy));
#elif OCCLUDERS
    ambient = occluded_light(ambient, point.position, point.normal, ivec2(gl_FragCoord.xy));
#endif
    Visibility sun = drawn_or_traced(sun_visibility(pixel).combined, -1);
    // A bump may face the sun where its surface does not, and the mask there is only filled in.
    if (MASK_FROM_LIGHTMAP != 0 && dot(point.normal, lighting.to_sun) <= 0.0) sun = unlit;
    vec3 sunlight = lighting.sun_irradiance * mix(lighting.shadow_color, vec3(1.0), sun);
    vec3 radiance = surface.emission + sunlight * reflected(surface, lighting.to_sun);
#if LAMPS
    radiance += lamp_radiance(surface, pixel);
#endif
    // See fill_cracks.frag.
    float coverage = float(AMBIENT_FROM_LIGHTMAP == 0 || ambient + radiance != vec3(0.0));
    radiance += baked_reflection(surface, ambient, pixel.place, point.position, point.normal);
#if FOG
    radiance = through_fog(radiance, fog_ray_to(ON_TRIANGLE(from_eye).xyz), gl_FragCoord.xy);
#endif
    result = vec4(output_color(radiance), BLENDED != 0 || SCREEN != 0 ? surface.alpha : coverage);
#if GLASS
    result.rgb *= surface.alpha;
    if (REFLECTIONS != 0) surface.transmittance -= (surface.transmittance - (1.0 - surface.alpha)) * mirrored_share(surface);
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
}
