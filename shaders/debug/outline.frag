// A line along the edge of a mask. The picture's border is an edge too, so a model that fills the picture has one.
layout(binding = 0) uniform sampler2D mask;
layout(location = 0) uniform int half_width;  // Pixels.
layout(location = 0) out vec4 line;

float covered_at(ivec2 offset) {
    ivec2 texel = ivec2(gl_FragCoord.xy) + half_width * offset;
    ivec2 inside = clamp(texel, ivec2(0), textureSize(mask, 0) - 1);
    return texel == inside ? texelFetch(mask, inside, 0).r : 0.0;
}

void main() {
    vec4 around = vec4(covered_at(ivec2(-1, 0)), covered_at(ivec2(1, 0)), covered_at(ivec2(0, -1)),
                       covered_at(ivec2(0, 1)));
    line = vec4(1.0, 1.0, 1.0, around == vec4(covered_at(ivec2(0))) ? 0.0 : 1.0);
}
