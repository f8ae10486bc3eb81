// Each thread walks outwards along one slice, and stores in each cell the weighted means of all the cells so far.
//
// Most cells need no moments, since all the view rays that get that far are lit there, or all are shadowed. The ground
// is the usual case: its depths crowd next to those of the rays that end on it, and would blur into false shadow. So
// only the other cells, the mixed ones, go into the moments.
//
//   Layer 0: the odd moments, quantised and times the mixed share; then that share.
//   Layer 1: the even moments likewise; then the share that is shadowed for all rays.
#include "fog/casters.glsl"
#include "fog/slices.glsl"
#include "forward/camera.glsl"
#include "lib/six_moments.glsl"

layout(local_size_x = fog_slices_per_group) in;
layout(binding = depth_blocks_unit) uniform sampler2D depth_blocks;  // Red is the farthest depth in each.
layout(binding = 0, rgba16) writeonly uniform image2DArray table;

// The blocks overstate which rays get past a surface. So a caster within these many depth steps of the outermost ray
// counts as outside it, wholly and not at all.
const vec2 doubtful_steps = vec2(1.5, 3.0);
const float picture_margin = 1.03;  // Rays just outside the picture stand for those at its edge.
const float no_reach = -1e30;

// The radius at which a view ray ends, at the most.
float reach_of(Slice slice, float depth) {
    FogSliceUniforms slices = fog.slices;
#if FOG_ORTHOGRAPHIC
    float sine = length(slices.forward.xy);
    float first_radius = -depth * slices.forward.z;
    vec3 start = vec3(slice.origin + first_radius * slice.along, depth * sine);
    vec3 place = vec3((mat3(slices.picture_from_light) * start).xy, 1.0);
#else
    float sine = sin(depth);
    float first_radius = 0.0;
    vec3 place = mat3(slices.picture_from_light) * vec3(sine * slice.along, -cos(depth));
#endif
    if (max(abs(place.x), abs(place.y)) >= picture_margin * place.z) return no_reach;
    vec4 around = textureGather(depth_blocks, (0.5 + 0.5 * place.xy / place.z) * slices.block_scale);
    float stored = min(min(around.x, around.y), min(around.z, around.w));
    return first_radius + sine * (stored > 0.0 ? min(view_depth_of(stored) / place.z, fog.shadowed_length) : fog.shadowed_length);
}

// The outermost view rays that reach the present radius: their depths and their reaches.
struct Envelope {
    vec2 depths;
    vec2 reaches;
};

void narrow(inout Envelope rays, Slice slice, float radius) {
    while (min(rays.reaches.x, rays.reaches.y) < radius && rays.depths.x < rays.depths.y) {
        bool first = rays.reaches.x < radius;
        float depth = first ? rays.depths.x + fog.slices.depth_step : rays.depths.y - fog.slices.depth_step;
        float reach = reach_of(slice, depth);
        rays = first ? Envelope(vec2(depth, rays.depths.y), vec2(reach, rays.reaches.y))
                     : Envelope(vec2(rays.depths.x, depth), vec2(rays.reaches.x, reach));
    }
}

// How far a caster at this depth shadows all of the rays, and how far none. Soft, so that nothing pops.
vec2 all_or_none(Envelope rays, float depth) {
    float width = rays.depths.y - rays.depths.x;
    vec2 limits = width > 0.0 ? rays.depths : fog.slices.depths;
    vec2 doubt = doubtful_steps * clamp(width / (2.0 * doubtful_steps.y), 1e-3 * fog.slices.depth_step,
                                        fog.slices.depth_step);
    return 1.0 - smoothstep(doubt.x, doubt.y, vec2(depth - limits.x, limits.y - depth));
}

void main() {
    int index = int(gl_GlobalInvocationID.x);
    if (index >= fog.slices.count) return;
    float centre = fog.slices.first + (float(index) + 0.5) * fog.slices.width;
    Slice slice = slice_at(centre);
    vec2 depths = fog.slices.depths;
    Envelope rays = Envelope(depths, vec2(reach_of(slice, depths.x), reach_of(slice, depths.y)));

    int cells = imageSize(table).y;
    mat2x3 moments = mat2x3(0.0);
    float mixed = 0.0;
    float shadowed = 0.0;
    float total = 0.0;
    for (int cell = 0; cell < cells; ++cell) {
        float radius = radius_at((float(cell) + 0.5) / float(cells));
        narrow(rays, slice, radius);
        // Samples that are spread over the slice's width keep the shafts' edges from aliasing.
        const float golden_ratio = 0.618034;
        float aside = (fract(float(cell) * golden_ratio) - 0.5) * fog.slices.width * (FOG_ORTHOGRAPHIC != 0 ? 1.0 : radius);
        vec2 place = slice.origin + radius * slice.along + aside * vec2(-slice.along.y, slice.along.x);
        float depth = slice_depth(radius, first_caster_z(place));

        float next_total = weight_up_to(radius_at(float(cell + 1) / float(cells)));
        float weight = next_total - total;
        total = next_total;
        vec2 decided = all_or_none(rays, depth);
        float mixed_weight = weight * max(1.0 - decided.x - decided.y, 0.0);
        moments += mixed_weight * msm6_moments(moment_depth(depth));
        mixed += mixed_weight;
        shadowed += weight * decided.x;

        mat2x3 stored = msm6_quantize(moments / max(mixed, 1e-30)) * (mixed / total);
        imageStore(table, ivec3(index, cell, 0), vec4(stored[0], mixed / total));
        imageStore(table, ivec3(index, cell, 1), vec4(stored[1], shadowed / total));
    }
}
