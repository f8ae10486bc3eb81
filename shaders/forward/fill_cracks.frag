// A face within a solid has no light. Where it ends at an edge, rounding can let it show in a lone pixel. Shading gives
// such a face an alpha of 0, and here that pixel takes its neighbours' colour.
// This reads the picture that it draws to, which OpenGL 4.5 allows (9.3.1): no fragment uses a texel that another writes.
#include "common/uniforms.glsl"

layout(binding = picture_unit) uniform sampler2D picture;
layout(location = 0) out vec4 result;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    if (texelFetch(picture, pixel, 0).a == 1.0) discard;
    vec4 sum = vec4(0.0);
    for (int side = 0; side < 4; ++side) {
        ivec2 step = ivec2(side & 1, 1 - (side & 1)) * ((side & 2) - 1);
        sum += texelFetch(picture, clamp(pixel + step, ivec2(0), textureSize(picture, 0) - 1), 0);
    }
    if (sum.a < 4.0) discard;
    result = sum / 4.0;
}
