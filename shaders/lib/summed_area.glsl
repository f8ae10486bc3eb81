// Box means from a summed-area table of unsigned integers whose sums wrap round. Pure functions with no bindings and
// no includes. MIT licence. Entry (x, y) is the sum of all texels up to and including (x, y).

// The integer that stands for 1.0, such that no box of up to `side` x `side` texels overflows.
uint summed_area_unit(int side) {
    return 0xFFFFFFFFu / uint(side * side);
}

uvec4 summed_area_quantize(vec4 value, uint unit) {
    return min(uvec4(clamp(value, 0.0, 1.0) * float(unit) + 0.5), unit);
}

// The sum of all texels before the grid line `corner`, which must be at least (1, 1).
uvec4 summed_area_before(usampler2DArray table, ivec2 corner, int layer) {
    return texelFetch(table, ivec3(clamp(corner - 1, ivec2(0), textureSize(table, 0).xy - 1), layer), 0);
}

// The mean of the whole texels between two grid lines. Wrapping cancels, since the corners subtract as integers.
vec4 summed_area_mean(usampler2DArray table, int layer, ivec2 low, ivec2 high, uint unit) {
    uvec4 sum = summed_area_before(table, high, layer) - summed_area_before(table, ivec2(low.x, high.y), layer) -
                summed_area_before(table, ivec2(high.x, low.y), layer) + summed_area_before(table, low, layer);
    return vec4(sum) / (float((high.x - low.x) * (high.y - low.y)) * float(unit));
}

// The mean over any box, with texels on its edges counted by their share.
vec4 summed_area_smooth_mean(usampler2DArray table, int layer, vec2 low, vec2 high, uint unit) {
    ivec4 xs = ivec2(low.x, high.x).xxyy + ivec4(0, 1, 0, 1);
    ivec4 ys = ivec2(low.y, high.y).xxyy + ivec4(0, 1, 0, 1);
    vec2 cut = fract(low);
    vec2 extra = fract(high);
    vec3 x_weights = vec3(-cut.x, 1.0 - extra.x, extra.x);
    vec3 y_weights = vec3(-cut.y, 1.0 - extra.y, extra.y);

    // Nine boxes that share the lowest corner: each is exact, and small enough to turn into a float.
    uvec4 origin = summed_area_before(table, ivec2(xs.x, ys.x), layer);
    uvec4 below[3];
    for (int i = 0; i < 3; ++i) below[i] = summed_area_before(table, ivec2(xs[i + 1], ys.x), layer) - origin;
    vec4 sum = vec4(0.0);
    for (int j = 0; j < 3; ++j) {
        uvec4 left = summed_area_before(table, ivec2(xs.x, ys[j + 1]), layer);
        for (int i = 0; i < 3; ++i) {
            uvec4 box = summed_area_before(table, ivec2(xs[i + 1], ys[j + 1]), layer) - left - below[i];
            sum += x_weights[i] * y_weights[j] * vec4(box);
        }
    }
    // The area from the same weights, so that their rounding cancels.
    vec2 size = vec2(dot(x_weights, vec3(xs.yzw - xs.x)), dot(y_weights, vec3(ys.yzw - ys.x)));
    return sum / (size.x * size.y * float(unit));
}
