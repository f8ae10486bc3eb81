// The part of soft_lookup.glsl for cascades.

// The first blocker search is wide, and finds casters too far aside to matter. Each further one looks only within the
// penumbra that the last one estimated. Among many layers of casters, three rounds have under half the error of one.
const int cascade_search_rounds = 3;

// The finest cascade from `level` on that can filter over a radius in metres. Coarser ones contain finer ones.
int level_for_radius(int level, float radius) {
    int last = shadow.cascade_count - 1;
    while (level < last && radius > float(max_soft_radius) * shadow.cascades[level].texel_size) ++level;
    return level;
}

float depth_in(int level, float light_z) {
    return (light_z - shadow.cascades[level].depth_centre) * shadow.cascades[level].depth_scale;
}

// The shadow of the casters in one cascade that lie before `last_z`.
Lookup soft_shadow(Receiver receiver, int level, float last_z) {
    CascadeUniforms own = shadow.cascades[level];
    float farthest_caster = (depth_in(level, receiver.position.z) - own.near_depth) / own.depth_scale;
    float penumbra = min(receiver.light_radius * farthest_caster, receiver.widest_penumbra);
    for (int i = 0; i < cascade_search_rounds; ++i) {
        int search_level = level_for_radius(level, penumbra);
        CascadeUniforms search = shadow.cascades[search_level];
        MapPoint point = locate(receiver, search_level, 0.0);
        float search_radius = min(penumbra / search.texel_size, float(max_soft_radius));
        float blocker = blocker_depth(receiver, point, search_radius, depth_in(search_level, last_z));
        penumbra = min(receiver.light_radius * (point.depth - blocker) / search.depth_scale, penumbra);
    }

    level = level_for_radius(level, penumbra);
    float radius = clamp(penumbra / shadow.cascades[level].texel_size, 1.0, float(max_soft_radius));
    return filter_disc(receiver, locate(receiver, level), radius, depth_in(level, last_z));
}

// A map holds only the first surface, so a tower's wide penumbra would erase the sharp shadow of a post that
// stands in it. Fine cascades therefore leave out distant casters, whose shadow comes from the coarsest.
Lookup look_up_in_cascades(Receiver receiver, int level) {
    float distant_z = shadow.distant_caster_z[level];
    float last_z = receiver.position.z;
    Lookup darkest = Lookup(locate(receiver, level), vec4(0.0), 0.0, 0.0, 2.0);  // Any result is darker.
    bool again;
    do {
        Lookup found = soft_shadow(receiver, level, last_z);
        if (found.visibility < darkest.visibility) darkest = found;
        again = distant_z > no_distant_casters && darkest.visibility > 0.0;
        last_z = distant_z;
        level = shadow.cascade_count - 1;
        distant_z = no_distant_casters;
    } while (again);
    return darkest;
}
