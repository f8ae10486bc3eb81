// Asks for the pages that shading this surface will read, by running the same look-ups. It writes which lights the
// base has found to be shut out by a corner.
#include "forward/surface_point.glsl"
#include "forward/light_visibility.glsl"

layout(early_fragment_tests) in;
layout(location = 0) out vec4 corners;

void main() {
    LitPixel pixel = lit_pixel(surface_point(), lightmap_place());
    if (gl_HelperInvocation) return;
    if (SHOWS_LAMP == 0) sun_visibility(pixel);
#if SHOWS_LAMP
    LightUniforms light = lights[shadow.shown_lamp];
    lamp_visibility(light, incidence_of(light, pixel.point.position), pixel);
#elif LAMPS
    for (TileList list = lamps_at(ivec2(gl_FragCoord.xy)); list.bits != 0u;) {
        LightUniforms light = lights[next_entry(list)];
        lamp_visibility(light, incidence_of(light, pixel.point.position), pixel);
    }
#endif
    corners = unpackUnorm4x8(pixel.corners & ~pixel.may_reach);
}
