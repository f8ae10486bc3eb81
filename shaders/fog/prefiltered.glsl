// A view ray's visibility from one look-up in the table that fog/prefilter.comp makes.
#include "fog/slices.glsl"
#include "lib/six_moments.glsl"

layout(binding = fog_table_unit) uniform sampler2DArray fog_table;

const float fog_moment_bias = 6e-5;

// The means over a slice's cells up to a radius. A cell holds those up to its outer edge.
mat2x4 means_up_to(float slice, float radius) {
    vec2 size = vec2(textureSize(fog_table, 0).xy);
    vec2 uv = vec2((slice - fog.slices.first) / fog.slices.width, share_at(radius) * size.y - 0.5) / size;
    return mat2x4(textureLod(fog_table, vec3(uv, 0.0), 0.0), textureLod(fog_table, vec3(uv, 1.0), 0.0));
}

// `rounding` is the means' error, in units of the table's own.
float shadow_from(mat2x4 means, float depth, float rounding) {
    float mixed = max(means[0].w, 1e-6);
    mat2x3 b = msm6_bias(msm6_dequantize(mat2x3(means) / mixed), min(fog_moment_bias * rounding / mixed, 1.0));
    vec2 bounds = msm6_bounds(b, moment_depth(depth));
    return clamp(means[1].w + means[0].w * msm6_shadow(bounds), 0.0, 1.0);
}

// `ray` is in light space.
float prefiltered_visibility(FogRay ray) {
    float sine = max(length(ray.direction.xy), 1e-9);
    vec2 place = about_middle(FOG_ORTHOGRAPHIC != 0 ? ray.start.xy : ray.direction.xy);
    float start = FOG_ORTHOGRAPHIC != 0 ? place.x : 0.0;
    vec2 radii = clamp(vec2(start, start + sine * ray.span), fog.slices.radii.x, fog.slices.radii.y);
#if FOG_ORTHOGRAPHIC
    // The rays begin at different radii, so what lies before each one's start is taken off.
    vec2 weights = vec2(weight_up_to(radii.x), weight_up_to(radii.y));
    weights /= max(weights.y - weights.x, 1e-20);
    mat2x4 means = weights.y * means_up_to(place.y, radii.y) - weights.x * means_up_to(place.y, radii.x);
    float shadow = shadow_from(means, slice_depth(start, ray.start.z), weights.x + weights.y);
#else
    float slice = atan(place.y, place.x == 0.0 ? 1e-20 : place.x);
    float shadow = shadow_from(means_up_to(slice, radii.y), slice_depth(sine, ray.direction.z), 1.0);
#endif
    // Outside the cells there are no casters.
    vec2 among_casters = fog.weight_density * clamp((radii - start) / sine, 0.0, ray.span);
    float share = (fog_opacity(among_casters.y) - fog_opacity(among_casters.x)) /
                  max(fog_opacity(fog.weight_density * ray.span), 1e-30);
    return 1.0 - share * shadow;
}
