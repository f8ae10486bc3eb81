// No shadow maps: everything is lit.

Lookup look_up(Receiver receiver, int layer) {
    return Lookup(locate(receiver, layer), vec4(0.0), 0.0, 0.0, 1.0);
}
