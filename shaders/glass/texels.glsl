// What a glass map holds. Its texel covers 2 x 2 of the shadow map's, and has two parts, which lie above each other in
// the halves of a layer. In each, RGB is a transmittance, and alpha the depth from which it holds:
//
//   lower half   the glass that the light meets first
//   upper half   all the glass that it passes before an opaque caster, at the depth of the last
//
// That is exact before all glass, behind the first pane, and behind all of it. Without glass both parts are white.

const float glass_depth_step = 1.0 / 65535.0;

// From a map's depth, to the range of alpha. Nearer glass is pancaked, as other casters are.
float glass_depth(float depth) {
    return clamp(0.5 * depth + 0.5, 0.0, 1.0);
}
