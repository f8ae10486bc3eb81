// For the pixel inspector: one look-up as the forward pass does it, and the solver's answer at other depths.
#include "lamps/lamp_receiver.glsl"
#include "shadows/grazing_detail.glsl"
#include "shadows/technique.glsl"

layout(local_size_x = 1) in;
layout(location = 0) uniform vec3 position;
layout(location = 1) uniform vec3 normal;
#if LAMP_MAPS
layout(location = 2) uniform bool dynamic_only;  // Which of the shown lamp's two sets of pages to read.
#endif

layout(std430, binding = result_buffer) buffer Result { InspectionResult result; };

void main() {
#if LAMP_MAPS
    LightUniforms lamp = lights[lamps.shown];
    Incidence incidence = incidence_of(lamp, position);
    LampReceiver found = lamp_receiver(lamp, incidence, LampPoint(position, normal, normal, 0.0));
    LevelChoice choice = found.choice;
    Receiver receiver = found.receiver;
    receiver.dynamic_only = dynamic_only;
    bool faces_light = dot(normal, incidence.to_light) > 0.0;
    int face = found.face;
#else
    LevelChoice choice = choose_level(position, 0.0, grazing_levels(-(mat3(shadow.light_from_scene) * normal).z));
    Receiver receiver = make_receiver(mat3(shadow.light_from_scene), position, normal, normal, vec3(0.0), vec3(0.0));
    bool faces_light = receiver.normal.z < 0.0;
    int face = 0;
#endif
    receiver.lod = float(choice.level);
    Lookup lookup = look_up(receiver, choice.level);
    result.stored = lookup.texel;
    result.texel = lookup.point.texel;
    result.depth = lookup.point.depth;
    result.biased_depth = lookup.biased_depth;
    result.radius = lookup.radius;
    result.visibility = faces_light ? lookup.visibility : 0.0;
    result.level = lookup.point.level;
    result.is_covered = int(choice.is_covered && lookup.point.slot >= 0);
    result.page = ivec4(lookup.point.page, face);

    // The steps are densest near the receiver, where the bound changes fastest.
    for (int i = 0; i < inspection_steps; ++i) {
        float t = 2.0 * float(i) / float(inspection_steps - 1) - 1.0;
        float depth = mix(clamp(lookup.biased_depth, -1.0, 1.0), sign(t), t * t);
        result.bound[i] = vec2(depth, shadow_intensity(lookup.texel, depth));
    }
}
