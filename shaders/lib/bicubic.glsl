// Filters over 4 x 4 texels of a lightmap page. Pure functions with no bindings and no includes. MIT licence.
// It needs GLSL 4.00 or GLSL ES 3.10, for textureGather.
// `place` is (u, v, page). The sampler must filter bilinearly, and charts need two texels of gutter.

// The cubic B-spline, from four bilinear taps (Sigg and Hadwiger, GPU Gems 2, chapter 20). Smooth; never rings.
vec4 sample_b_spline(sampler2DArray pages, vec3 place) {
    vec2 size = vec2(textureSize(pages, 0).xy);
    vec2 position = place.xy * size - 0.5;
    vec2 cell = floor(position);
    vec2 t = position - cell;
    vec2 s = 1.0 - t;
    vec2 first = s * s * s / 6.0;
    vec2 last = t * t * t / 6.0;
    vec2 low_weight = first + 2.0 / 3.0 - t * t * (1.0 - 0.5 * t);
    vec2 low = (cell + 0.5 - first / low_weight) / size;
    vec2 high = (cell + 1.5 + last / (1.0 - low_weight)) / size;
    return mix(mix(textureLod(pages, vec3(high.x, high.y, place.z), 0.0),
                   textureLod(pages, vec3(low.x, high.y, place.z), 0.0), low_weight.x),
               mix(textureLod(pages, vec3(high.x, low.y, place.z), 0.0),
                   textureLod(pages, vec3(low.x, low.y, place.z), 0.0), low_weight.x), low_weight.y);
}

vec4 catmull_rom_weights(float t) {
    float s = 1.0 - t;
    return vec4(-0.5 * t * s * s, 1.0 + t * t * (1.5 * t - 2.5), 1.0 + s * s * (1.5 * s - 2.5), -0.5 * s * t * t);
}

// Alpha by the Catmull-Rom spline, which keeps a shadow's edge about half as wide as the B-spline does.
float sample_alpha_catmull_rom(sampler2DArray pages, vec3 place) {
    vec2 size = vec2(textureSize(pages, 0).xy);
    vec2 position = place.xy * size - 0.5;
    vec2 cell = floor(position);
    vec4 x = catmull_rom_weights(position.x - cell.x);
    vec4 y = catmull_rom_weights(position.y - cell.y);
    vec2 low = cell / size;
    vec2 high = (cell + 2.0) / size;
    // A gather returns its texels in the order (0, 1), (1, 1), (1, 0), (0, 0).
    float sum = dot(textureGather(pages, vec3(low.x, low.y, place.z), 3), x.xyyx * y.yyxx) +
                dot(textureGather(pages, vec3(high.x, low.y, place.z), 3), x.zwwz * y.yyxx) +
                dot(textureGather(pages, vec3(low.x, high.y, place.z), 3), x.xyyx * y.wwzz) +
                dot(textureGather(pages, vec3(high.x, high.y, place.z), 3), x.zwwz * y.wwzz);
    return clamp(sum, 0.0, 1.0);
}
