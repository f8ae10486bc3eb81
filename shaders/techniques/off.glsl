// No shadow maps: everything is lit.

Lookup look_up(Receiver receiver, int level) {
    return Lookup(locate(receiver, level), vec4(0.0), 0.0, 0.0, 1.0);
}
