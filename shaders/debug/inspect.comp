// For the pixel inspector: one look-up as the forward pass does it, and the solver's answer at other depths.
// On pages it is also a marking pass, since the frame draws only those that have edges.
#include "lights/page_receiver.glsl"
#include "shadows/technique.glsl"

layout(local_size_x = 1) in;
layout(location = 0) uniform vec3 position;
layout(location = 1) uniform vec3 normal;
#if PAGES
layout(location = 2) uniform int kind;  // Which of the light's two sets of pages to read.
#endif

layout(std430, binding = result_buffer) buffer Result { InspectionResult result; };

void main() {
#if LAMPS
    LightUniforms light = lights[shadow.shown_lamp];
    Incidence incidence = incidence_of(light, position);
#else
    LightUniforms light = shadow.sun;
    Incidence incidence = sun_incidence();
#endif
#if PAGES
    Receiver receiver = page_receiver(light, incidence, SurfacePoint(position, normal, normal, 0.0, false));
    receiver.kind = kind;
    receiver.lod = floor(receiver.lod);
    LevelChoice choice = page_choice(receiver);
#else
    Receiver receiver = make_receiver(mat3(shadow.light_from_scene), position, normal, normal, vec3(0.0), vec3(0.0));
    LevelChoice choice = choose_cascade(position);
#endif
    Lookup lookup = look_up(receiver, choice.level);
    result.stored = lookup.texel;
    result.texel = lookup.point.texel;
    result.depth = lookup.point.depth;
    result.biased_depth = lookup.biased_depth;
    result.radius = lookup.radius;
    result.visibility = dot(normal, incidence.to_light) > 0.0 ? lookup.visibility : 0.0;
    result.level = lookup.point.level;
    result.is_covered = int(choice.is_covered && lookup.point.slot >= 0);
    result.page = key_of(receiver, lookup.point);

    // The steps are densest near the receiver, where the bound changes fastest.
    for (int i = 0; i < inspection_steps; ++i) {
        float t = 2.0 * float(i) / float(inspection_steps - 1) - 1.0;
        float depth = mix(clamp(lookup.biased_depth, -1.0, 1.0), sign(t), t * t);
        result.bound[i] = vec2(depth, shadow_intensity(lookup.texel, depth));
    }
}
