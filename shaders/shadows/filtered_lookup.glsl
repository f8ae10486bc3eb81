// The look-up for techniques whose texels hardware may filter. Include it after `shadow_intensity`.
#include "shadows/stored_texels.glsl"
#include "lib/moments.glsl"

vec4 pack_texel(vec4 filtered, float moment_bias) {
    return filtered;
}

// Anisotropic filtering: trilinear taps along the longer axis of the pixel's footprint. The sampler's own would be
// faster, but Mesa takes its footprint from neighbouring pixels even in textureGrad, and at a cascade's border those lie
// in another map. The filter averages the receiver's own slope too, so the point's sigma grows to widen its bias.
vec4 anisotropic_texel(Receiver receiver, inout MapPoint point) {
    vec2 along = receiver.pixel_x / point.texel_size;
    vec2 across = receiver.pixel_y / point.texel_size;
    float longer = max(length(along), length(across));
    float width = max(max(min(length(along), length(across)), longer / float(SHADOW_ANISOTROPY)), 1.0);
    vec2 axis = length(along) > length(across) ? along : across;
    vec4 sum = vec4(0.0);
    for (int i = 0; i < SHADOW_ANISOTROPY; ++i) {
        vec2 offset = axis * ((float(i) + 0.5) / float(SHADOW_ANISOTROPY) - 0.5);
        sum += textureLod(shadow_map, map_uv(point, point.texel + offset), log2(width));
    }
    // A box has a variance of a twelfth of its squared length, and a trilinear tap about a third.
    point.sigma = sqrt(point.sigma * point.sigma + longer * longer / 12.0 + (width * width - 1.0) / 3.0);
    return sum / float(SHADOW_ANISOTROPY);
}

Lookup look_up(Receiver receiver, int level) {
    MapPoint point = locate(receiver, level);
    if (point.slot < 0) return Lookup(point, vec4(0.0), point.depth, 0.0, 1.0);  // A page with no texels.
    bool is_anisotropic = SHADOW_ANISOTROPY > 1 && !uses_pages();
    vec4 texel = is_anisotropic ? anisotropic_texel(receiver, point) : stored_texel(point, point.texel);
    float depth = depth_under_blur(point, shadow.depth_bias);
    return Lookup(point, texel, depth, 0.0, msm_visibility(shadow_intensity(texel, depth), shadow.bleed));
}
