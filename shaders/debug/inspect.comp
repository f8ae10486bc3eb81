// For the pixel inspector: one look-up as the forward pass does it, and the solver's answer at other depths.
#include "shadows/grazing_detail.glsl"
#include "shadows/technique.glsl"

layout(local_size_x = 1) in;
layout(location = 0) uniform vec3 position;
layout(location = 1) uniform vec3 normal;

layout(std430, binding = result_buffer) buffer Result { InspectionResult result; };

void main() {
    LevelChoice choice = choose_level(position, 0.0, grazing_levels(-(mat3(shadow.light_from_scene) * normal).z));
    Receiver receiver = make_receiver(mat3(shadow.light_from_scene), position, normal, normal, vec3(0.0), vec3(0.0));
    receiver.lod = float(choice.level);
    Lookup lookup = look_up(receiver, choice.level);
    result.stored = lookup.texel;
    result.texel = lookup.point.texel;
    result.depth = lookup.point.depth;
    result.biased_depth = lookup.biased_depth;
    result.radius = lookup.radius;
    result.visibility = receiver.normal.z < 0.0 ? lookup.visibility : 0.0;
    result.level = lookup.point.level;
    result.is_covered = int(choice.is_covered && lookup.point.slot >= 0);
    result.page = ivec4(lookup.point.page, 0);

    // The steps are densest near the receiver, where the bound changes fastest.
    for (int i = 0; i < inspection_steps; ++i) {
        float t = 2.0 * float(i) / float(inspection_steps - 1) - 1.0;
        float depth = mix(clamp(lookup.biased_depth, -1.0, 1.0), sign(t), t * t);
        result.bound[i] = vec2(depth, shadow_intensity(lookup.texel, depth));
    }
}
