// The part of soft_lookup.glsl for pages. Their levels are a pyramid, in which each serves penumbrae twice as wide as
// the last. A blocker search finds the penumbra, and it is filtered on the finest level whose filter reaches as far.

#define LOOKUP_BLENDS_LEVELS

// The first blocker search is wide, and finds casters too far aside to matter. The next looks only within the
// penumbra that the first estimated.
const int search_rounds = 2;

float lod_for_penumbra(Receiver receiver, float metres) {
    return max(lod_for_radius(max(metres / (shadow.pages.soft_radius * shadow.pages.unit), 1.0)), receiver.lod);
}

// Narrows `penumbra`, a half-width in metres, to that of the blockers which are found within it.
float find_penumbra(Receiver receiver, float penumbra) {
    for (int i = 0; i < search_rounds; ++i) {
        MapPoint point = locate(receiver, int(lod_for_penumbra(receiver, penumbra / search_reach) + 0.5), 0.0);
        float texel_size = texel_size_of(point.level);
        float blocker = blocker_depth(receiver, point, min(penumbra / texel_size, shadow.pages.soft_radius), 1.0);
        float gap = point.slot < 0 ? 0.0 : (point.depth - blocker) / point.depth_per_texel * texel_size;
        penumbra = min(penumbra_across(gap), penumbra);
    }
    return penumbra;
}

Lookup filter_penumbra(Receiver receiver, float penumbra) {
    float lod = lod_for_penumbra(receiver, penumbra / filter_reach);
    int level = int(ceil(lod));
    float share = 1.0 - (float(level) - lod);
    float visibility = 0.0;
    Lookup found;
    do {
        MapPoint point = locate(receiver, level);
        float radius = clamp(penumbra / texel_size_of(point.level), 1.0, filter_reach * shadow.pages.soft_radius);
        found = filter_disc(receiver, point, radius, 1.0);
        visibility += share * visibility_of(found, receiver);
        share = 1.0 - share;
    } while (--level >= int(lod));
    found.visibility = visibility;
    return found;
}

// Within a wide penumbra, a second look-up finds the sharper shadows of near casters. It starts on the coarsest level
// that leaves the wide penumbra's caster out.
Lookup look_up_in_pages(Receiver receiver) {
    float farthest_caster = receiver.position.z - shadow.nearest_caster_z;
    float penumbra = min(penumbra_across(farthest_caster), shadow.widest_penumbra);
    Lookup darkest;
    bool is_first = true;
    bool again;
    do {
        penumbra = find_penumbra(receiver, penumbra);
        Lookup found = filter_penumbra(receiver, penumbra);
        if (is_first || found.visibility < darkest.visibility) darkest = found;
        float range = shadow.sun_radius * shadow.pages.caster_range * shadow.pages.unit;
        float level = floor(log2(max(penumbra / max(range, 1e-37), 1.0)));
        again = is_first && range > 0.0 && found.visibility > 0.0 && level >= receiver.lod;
        is_first = false;
        penumbra = shadow.pages.soft_radius * shadow.pages.unit * exp2(level);
    } while (again);
    return darkest;
}
