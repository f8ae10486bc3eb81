// The look-up for soft shadows. Include it after
//
//   float blocker_depth(Receiver receiver, MapPoint point, float radius, float deepest)
//   Lookup filter_disc(Receiver receiver, MapPoint point, float radius, float deepest)
//
// which take a radius in texels, and ignore whatever lies behind the depth `deepest`.
#include "shadows/map_point.glsl"

// The first search takes in casters too far aside to matter, so each further one looks only within the last one's
// penumbra. Among many layers, three rounds have less than half the error of one.
const int search_rounds = 3;

float depth_in(int layer, float light_z) {
    return (light_z - shadow.cascades[layer].depth_centre) * shadow.cascades[layer].depth_scale;
}

// The shadow of the casters in one cascade that lie before `last_z`.
Lookup soft_shadow(Receiver receiver, int layer, float last_z) {
    CascadeUniforms own = shadow.cascades[layer];
    float farthest_caster = (depth_in(layer, receiver.position.z) - own.nearest_depth) / own.depth_scale;
    float penumbra = min(shadow.sun_radius * farthest_caster, shadow.widest_penumbra);
    for (int i = 0; i < search_rounds; ++i) {
        int search_layer = cascade_for_radius(layer, penumbra);
        CascadeUniforms search = shadow.cascades[search_layer];
        MapPoint point = locate(receiver, search, search_layer, 0.0);
        float search_radius = min(penumbra / search.texel_size, float(widest_soft_radius));
        float blocker = blocker_depth(receiver, point, search_radius, depth_in(search_layer, last_z));
        penumbra = min(shadow.sun_radius * (point.depth - blocker) / search.depth_scale, penumbra);
    }

    layer = cascade_for_radius(layer, penumbra);
    float radius = clamp(penumbra / shadow.cascades[layer].texel_size, 1.0, float(widest_soft_radius));
    return filter_disc(receiver, locate(receiver, layer), radius, depth_in(layer, last_z));
}

// A map knows only the first surface, so a tower's wide penumbra would wipe out the sharp shadow of a post that
// stands in it. Fine cascades therefore leave out distant casters, whose shadow comes from the coarsest.
Lookup look_up(Receiver receiver, int layer) {
    float distant_z = shadow.distant_caster_z[layer];
    float last_z = receiver.position.z;
    Lookup darkest = Lookup(locate(receiver, layer), vec4(0.0), 0.0, 0.0, 2.0);
    bool again;
    do {
        Lookup found = soft_shadow(receiver, layer, last_z);
        if (found.visibility < darkest.visibility) darkest = found;
        again = distant_z > no_distant_casters && darkest.visibility > 0.0;
        last_z = distant_z;
        layer = shadow.cascade_count - 1;
        distant_z = no_distant_casters;
    } while (again);
    return darkest;
}
