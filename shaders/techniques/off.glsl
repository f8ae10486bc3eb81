// No shadow maps: everything is lit.
//
//! name = "No shadow maps: the shadowmask alone"
//! storage = "none"
//! depth_bias = 0
//! order = 11

Lookup look_up(Receiver receiver, int level) {
    return Lookup(locate(receiver, level), vec4(0.0), 0.0, 0.0, 1.0);
}
