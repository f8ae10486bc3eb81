// The real-time visibility of a receiver: from one level, or from two within the band where they blend.
#include "shadows/technique.glsl"

float blended_visibility(Receiver receiver, LevelChoice choice) {
#ifdef LOOKUP_BLENDS_LEVELS
    if (uses_pages()) return look_up(receiver, choice.level).visibility;
#endif
    float visibility = 0.0;
    int last = choice.next_share > 0.0 ? choice.level + 1 : choice.level;
    int level = choice.level;
    do {
        float share = level == choice.level ? 1.0 - choice.next_share : choice.next_share;
        visibility += share * visibility_of(look_up(receiver, level));
    } while (++level <= last);
    return visibility;
}
