// The baseline: a ray march through the shadow maps. Each step stands for an equal share of the scattered light.
#include "fog/casters.glsl"

// `ray` is in light space. `noise`, from 0 to 1, places the samples in their steps.
float marched_visibility(FogRay ray, float noise) {
    float step_opacity = fog_opacity(fog.weight_density * ray.span) / float(fog.steps);
    vec3 per_optical_depth = ray.direction / fog.weight_density;
    float lit = 0.0;
    for (int i = 0; i < fog.steps; ++i) {
        vec3 point = ray.start + per_optical_depth * fog_optical_depth((float(i) + noise) * step_opacity);
        lit += float(point.z < first_caster_z(point.xy));
    }
    return lit / float(fog.steps);
}
