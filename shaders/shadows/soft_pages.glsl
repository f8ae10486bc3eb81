// The part of soft_lookup.glsl for pages. Their levels are a pyramid, in which each serves penumbrae twice as wide as
// the last. A blocker search finds the penumbra, and it is filtered on the finest level whose filter reaches as far.

#define LOOKUP_BLENDS_LEVELS

float lod_for_penumbra(Receiver receiver, float width) {
    return max(lod_for_radius(max(width / (receiver.grid.soft_radius * receiver.grid.unit), 1.0)), receiver.lod);
}

int search_level_for(Receiver receiver, float penumbra) {
    return max(int(lod_for_penumbra(receiver, penumbra / search_reach) + 0.5), receiver.search_level);
}

// Which pages a point reads depends on what its searches find, so the coarse stage of marking asks for theirs. A point
// that still lacks one asks for every level.
bool has_missed_search;

// Casters at about one distance from the receiver. In light space.
struct Layer {
    float penumbra;  // A half-width.
    float gap;
    float skipped;  // Casters with a smaller gap than this are not part of it.
    bool is_found;
};

float deepest_in(MapPoint point, float skipped) {
    return skipped > 0.0 ? point.depth - skipped / point.texel_size * point.depth_per_texel : 1.0;
}

// Searches the levels from `first` to `last`, until one shows blockers. That search may reach casters too far aside to
// matter, or too few of those that do, so another follows on the level that suits their penumbra. No
// level is past `top`.
Layer find_layer(Receiver receiver, int first, int last, int top, float widest, float skipped) {
    int level = first;
    const float least_gap = 1.0;  // Texels. Less is the receiver's own surface.
    Layer layer = Layer(widest, 0.0, skipped, false);
    bool is_refining = false;
    bool again;
    do {
        MapPoint point = place_in_pages(receiver, level, shadow.normal_bias);
        point.slot = slot_of(key_of(receiver, point));
        has_missed_search = has_missed_search || (MARKING != 0 && point.slot == missing_page);
        float radius = min(layer.penumbra / point.texel_size, receiver.grid.soft_radius);
        float blocker = blocker_depth(receiver, point, radius, deepest_in(point, skipped));
        float texels = point.slot < 0 ? 0.0 : (point.depth - blocker) / point.depth_per_texel;
        bool is_found = texels > least_gap + 1.1 * skipped / point.texel_size;
        bool goes_on = !is_found && !is_refining && level < last;
        bool has_lost_them = receiver.is_perspective && layer.is_found && !is_found && first < last && skipped == 0.0;
        if (!has_lost_them) layer.gap = is_found || skipped == 0.0 ? texels * point.texel_size : 0.0;
        layer.is_found = layer.is_found || is_found;
        if (!goes_on) layer.penumbra = min(penumbra_across(receiver, layer.gap), widest);
        int next = goes_on ? level + 1 : search_level_for(receiver, layer.penumbra);
        if (level > first) next = max(next, min(level + 1, top));
        again = goes_on || (is_found && !is_refining && next != level);
        is_refining = !goes_on;
        level = next;
    } while (again);
    return layer;
}

Lookup filter_layer(Receiver receiver, Layer layer) {
    float penumbra = layer.penumbra;
    float lod = lod_for_penumbra(receiver, penumbra / filter_reach);
    int level = int(ceil(lod));
    float share = 1.0 - (float(level) - lod);
    if (has_missed_search) {
        level = min(search_level_for(receiver, max(search_reach / filter_reach, 1.0) * widest_penumbra_at(receiver)) + 1, page_level_mask);
        lod = min(receiver.lod, float(receiver.search_level));
    }
    float visibility = 0.0;
    Lookup found;
    do {
        // The base says nothing of what lies as far aside as a coarse level's filter reaches.
        Receiver asking = receiver;
        if (level >= receiver.search_level || has_missed_search) asking.need = seen_in_doubt;
        MapPoint point = locate(asking, level);
        float radius = clamp(penumbra / point.texel_size, 1.0, filter_reach * receiver.grid.soft_radius);
        found = filter_disc(receiver, point, radius, deepest_in(point, layer.skipped));
        visibility += share * visibility_of(found);
        share = 1.0 - share;
    } while (--level >= int(lod));
    found.visibility = visibility;
    return found;
}

// A search finds the mean of its blockers, so a far caster would blur the shadow of a near one. Where the penumbra is
// wide, a second search therefore climbs from the finest level to the first blockers. If those are much nearer, they
// are a layer of their own, and a third search finds the rest.
// The searches share one loop, as do the filters, since a software renderer runs all the code that it is given.
Lookup look_up_in_pages(Receiver receiver) {
    const float much_narrower = 0.7;
    const float layer_spacing = 1.5;
    float widest = widest_penumbra_at(receiver);
    int top = search_level_for(receiver, widest);
    Layer whole = Layer(0.0, 0.0, 0.0, false), near = whole, far = whole;
    int search = 0;
    // A lamp's top level is so coarse that it loses thin casters, and those within its bias. The climb still finds them.
    bool is_blind = false;
    has_missed_search = false;
    bool again;
    // The condition also keeps the filters from reusing this loop's descriptors, which crashes lavapipe 26.
    if (widest > 0.0) do {
        bool is_near = search == 1;
        float bound = is_near && !is_blind ? whole.penumbra : widest;
        Layer found = find_layer(receiver, is_near ? receiver.search_level : top, search_level_for(receiver, bound), top,
                                 bound, layer_spacing * near.gap);
        again = is_near ? found.gap > 0.0 && found.penumbra < much_narrower * whole.penumbra && !is_blind
                        : search == 0 && lod_for_penumbra(receiver, found.penumbra / filter_reach) > receiver.lod;
        if (search == 0) is_blind = receiver.is_perspective && !found.is_found;
        again = again || (search == 0 && is_blind);
        if (search == 0 || is_blind) whole = found;
        if (search == 1) near = found;
        if (search == 2) far = found;
        ++search;
    } while (again);

    bool has_layers = far.gap > 0.0;
    // With nothing behind the near layer, the first search was misled by a caster too far aside.
    float agreement = smoothstep(0.5 * much_narrower, much_narrower, near.penumbra / max(whole.penumbra, 1e-30));
    if (search == 3) whole.penumbra = mix(near.penumbra, whole.penumbra, agreement);
    // The base holds both layers, so only its light says something of one alone.
    if (has_layers) receiver.need |= seen_lit;
    Lookup darkest;
    bool is_first = true;
    do {
        Lookup found = filter_layer(receiver, !has_layers ? whole : is_first ? far : near);
        float first = is_first ? 1.0 : darkest.visibility;
        if (is_first || found.visibility <= first) darkest = found;
        // Layers that are close may be parts of one caster, which must not count twice.
        float apart = smoothstep(2.0, 6.0, far.gap / max(near.gap, 1e-30));
        darkest.visibility = mix(min(first, found.visibility), first * found.visibility, apart);
        again = is_first && has_layers && (MARKING != 0 || found.visibility > 0.0);
        is_first = false;
    } while (again);
    return darkest;
}
