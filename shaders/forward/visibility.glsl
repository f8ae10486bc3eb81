// A light's visibility: one number, or a colour in a scene whose casters include glass.
#include "lib/shadowmask.glsl"
#include "shadows/blend_levels.glsl"

#if GLASS_CASTERS
#include "glass/lookup.glsl"

#define Visibility vec3

vec3 shadowmask_blend(int mode, vec3 realtime, vec3 mask, float fade) {
    return vec3(shadowmask_blend(mode, realtime.r, mask.r, fade), shadowmask_blend(mode, realtime.g, mask.g, fade),
                shadowmask_blend(mode, realtime.b, mask.b, fade));
}

float strongest(vec3 visibility) {
    return max(visibility.r, max(visibility.g, visibility.b));
}

// Adds the glass to what the technique has found.
vec3 with_tint(float visibility, Receiver receiver, LevelChoice choice) {
    return visibility > 0.0 || MARKING != 0 ? visibility * blended_tint(receiver, choice) : vec3(0.0);
}
#else
#define Visibility float

float strongest(float visibility) {
    return visibility;
}

float with_tint(float visibility, Receiver receiver, LevelChoice choice) {
    return visibility;
}
#endif

const Visibility fully_lit = Visibility(1.0);
const Visibility unlit = Visibility(0.0);
