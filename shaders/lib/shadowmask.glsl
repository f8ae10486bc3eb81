// Joins real-time shadows to a baked shadowmask. Pure functions with no bindings and no includes. MIT licence.
// Visibility is 1 in light and 0 in shadow.

const int shadowmask_distance = 0;  // Real-time near the camera, the mask beyond.
const int shadowmask_overlay = 1;   // The mask everywhere, darkened by real-time shadows near the camera.
const int shadowmask_always = 2;    // The mask for static casters; the shadow map holds only dynamic ones.
const int shadowmask_static = 3;    // The mask alone.
const int shadowmask_off = 4;       // Real-time shadows alone, fading to light.

// 0 near the camera, rising to 1 over the last share `fade` of `max_distance`.
float shadowmask_fade(float view_depth, float max_distance, float fade) {
    float t = clamp((view_depth - max_distance) / max(fade * max_distance, 1e-6 * max_distance) + 1.0, 0.0, 1.0);
    return t * t * (3.0 - 2.0 * t);
}

float shadowmask_blend(int mode, float realtime, float mask, float fade) {
    if (mode == shadowmask_distance) return mix(realtime, mask, fade);
    if (mode == shadowmask_static) return mask;
    float faded = mix(realtime, 1.0, fade);
    // Where both hold the same caster, a product would darken its penumbra twice.
    if (mode == shadowmask_overlay) return min(mask, faded);
    return mode == shadowmask_always ? mask * faded : faded;
}
