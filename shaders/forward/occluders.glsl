// The baked light that dynamic models hide: see src/render/lights/occluders.h.
#include "common/maths.glsl"
#include "lights/tile_lists.glsl"

#if OCCLUDERS
// For three edges, each along one axis from `low` to `high`: the sum of the angle that it subtends times the normal of
// its plane through the origin. `u` is an edge's place on the next axis, and `v` on the one after that.
vec3 edge_terms(vec3 u, vec3 v, vec3 low, vec3 high) {
    vec3 square = max(u * u + v * v, 1e-12);
    vec3 distances = sqrt(square);
    vec3 weights = atan((high - low) * distances, square + low * high) / distances;
    return (weights * u).yzx - (weights * v).zxy;
}

// The vector irradiance / pi from a box of unit radiance, at the origin of its axes. By Lambert's formula for polygons
// it is a sum over the edges of the silhouette, which has up to two along each axis.
vec3 box_form_factor(vec3 low, vec3 high) {
    vec3 near = clamp(vec3(0.0), low, high);
    bvec3 u_above = greaterThan(low.yzx, vec3(0.0)), u_below = lessThan(high.yzx, vec3(0.0));
    bvec3 v_above = greaterThan(low.zxy, vec3(0.0)), v_below = lessThan(high.zxy, vec3(0.0));
    vec3 first = edge_terms(mix(mix(near.yzx, low.yzx, v_below), high.yzx, v_above),
                            mix(mix(near.zxy, high.zxy, u_below), low.zxy, u_above), low, high);
    vec3 second = edge_terms(mix(mix(near.yzx, high.yzx, v_below), low.yzx, v_above),
                             mix(mix(near.zxy, low.zxy, u_below), high.zxy, u_above), low, high);
    return (first - second) / (2.0 * pi);
}

// The same for an ellipsoid round `offset`. It is exact for a ball, on the axis of a disc, and from afar.
vec3 ellipsoid_form_factor(vec3 offset, vec3 radii) {
    radii = max(radii, 1e-3 * (radii.x + radii.y + radii.z));
    float square = max(dot(offset / radii, offset / radii), 1e-6);
    float distance = max(length(offset), 1e-6);
    float silhouette = length(offset * radii.yzx * radii.zxy) * square / (distance * distance * distance);
    float size = silhouette / (max(square - 1.0, 0.0) + silhouette + 1e-12);
    vec3 inwards = offset / (radii * radii);
    return size * normalize(mix(offset / distance, inwards / max(length(inwards), 1e-6), size) + 1e-9);
}

float hidden_share(OccluderUniforms box, vec3 position, vec3 normal) {
    mat3 axes = mat3(box.axes[0].xyz, box.axes[1].xyz, box.axes[2].xyz);
    vec3 half_size = vec3(box.axes[0].w, box.axes[1].w, box.axes[2].w) / box.reach;
    vec3 offset = (box.centre - position) * axes / box.reach;
    float window = max(1.0 - dot(offset, offset) * dot(offset, offset), 0.0);
    // A point within the box counts as lying on its nearest face.
    vec3 depths = half_size + 1e-4 - abs(offset);
    float depth = min(depths.x, min(depths.y, depths.z));
    vec3 outside = offset + max(depth, 0.0) * vec3(equal(depths, vec3(depth))) * (2.0 * step(0.0, offset) - 1.0);
    vec3 vector = axes * (box.is_round != 0.0 ? ellipsoid_form_factor(offset, half_size)
                                            : box_form_factor(outside - half_size, outside + half_size));
    // The horizon cuts it as it would a sphere (Hill and Heitz, "Real-Time Area Lighting", 2016).
    float size = length(vector);
    float share = clamp((size * size + dot(vector, normal)) / (size + 1.0), 0.0, 1.0);
    float behind_wall = smoothstep(0.0, 1.0, dot(box.wall.xyz, position) - box.wall.w);
    return box.opacity * share * window * window * (1.0 - behind_wall);
}

// In the directions that it hides, an occluder's own light takes the place of the baked light, if that is darker.
vec3 occluded_light(vec3 ambient, vec3 position, vec3 normal, ivec2 pixel) {
    TileList list = list_from(occluder_list_start(pixel / depth_block_size));
    float open = 1.0;
    vec4 own = vec4(0.0);
    while (list.bits != 0u) {
        OccluderUniforms box = occluder_at(next_entry(list));
        float share = hidden_share(box, position, normal);
        open *= 1.0 - share;
        own += share * vec4(box.radiance, 1.0);
    }
    // The nearer the two surfaces are, the more they shade each other.
    return mix(min(sqrt(open) * own.rgb / max(own.a, 1e-12), ambient), ambient, open);
}

// A dynamic model's underside is lit by the floor that it darkens. This is the share of that light which is lost, judged
// at one point of the floor that the surface sees.
float lost_floor_light(vec3 position, vec3 normal, ivec2 pixel) {
    TileList list = list_from(occluder_list_start(pixel / depth_block_size));
    float open = 1.0;
    while (list.bits != 0u) {
        OccluderUniforms box = occluder_at(next_entry(list));
        float height = max(position.y - box.floor_y, 0.0);
        vec2 aside = position.xz - box.centre.xz + height * normal.xz;
        // The higher the point, the more of the floor round the shade it sees.
        vec2 seen = box.centre.xz + aside * sqrt(1.0 + 0.5 * height * height / max(dot(aside, aside), 1e-12));
        open *= 1.0 - box.floor_weight * hidden_share(box, vec3(seen.x, box.floor_y, seen.y), vec3(0.0, 1.0, 0.0));
    }
    return (1.0 - open) * 0.5 * (1.0 - normal.y);
}
#endif
