// The layers of a bake. To add one, declare its format here, and give its traced texels to Baker::add_layers().
#pragma once

#include <string_view>
#include <vector>

#include "scene/baked/baked_lighting.h"

namespace gnomon::bake {

/// What a layer holds. It decides the filter that seams are stitched for, and the range of values.
enum class Quantity {
    irradiance,  // RGB, divided by pi, for the cubic B-spline.
    visibility,  // One light to a channel, from 0 to 1, for the Catmull-Rom spline.
    tint,        // RGB from 0 to 1, which multiplies a visibility. As bytes, it is sRGB.
    direction,   // As `direction_name` describes, from 0 to 1.
};

enum class LayerStorage {
    floats,  // For the layers that compose() mixes into the lightmap's RGBA.
    bytes,   // Handed on as it is, to the renderer in BakedLighting::layers and to an export as PNG files.
};

struct LayerFormat {
    std::string_view name;
    Quantity quantity = Quantity::visibility;
    int channels = 1;
    int density = 1;       // Texels along each side of a lightmap texel.
    bool denoise = false;  // For irradiance only, and never for anything with sharp shadows.
    LayerStorage storage = LayerStorage::floats;
};

/// Light from the sky, from emissive surfaces and from lamps.
inline constexpr LayerFormat light_layer{"light", Quantity::irradiance, 3, 1, true};
/// The bounced light of a white sun of unit intensity.
inline constexpr LayerFormat sun_bounce_layer{"sun_bounce", Quantity::irradiance, 3, 1, true};
/// Where the light of those two comes from. compose() mixes them into the layer `direction_name`.
inline constexpr LayerFormat light_direction_layer{"light_direction",  Quantity::direction, 3, 1, false,
                                                   LayerStorage::bytes};
inline constexpr LayerFormat sun_bounce_direction_layer{"sun_bounce_direction", Quantity::direction, 3, 1, false,
                                                        LayerStorage::bytes};
/// The sun's visibility: the lightmap's alpha.
inline constexpr LayerFormat shadowmask_layer{"shadowmask", Quantity::visibility, 1, 1, false};
/// The same at a higher density, which `bake.mask_detail` decides.
inline constexpr LayerFormat fine_shadowmask_layer(int density) {
    return {fine_shadowmask_name, Quantity::visibility, 1, density, false, LayerStorage::bytes};
}
/// The colour that glass gives the sun's light.
inline constexpr LayerFormat shadowmask_tint_layer(int density) {
    return {shadowmask_tint_name, Quantity::tint, 3, density, false, LayerStorage::bytes};
}

/// A layer as it is traced: values for the covered texels of a TexelGrid at the format's density.
struct TracedLayer {
    LayerFormat format;
    std::vector<float> values;     // `channels` to a texel.
    std::vector<float> variances;  // Per texel, of the luminance. Only for a layer that may be denoised.
    std::vector<uint8_t> facing;   // Per value, for visibility and tints: see DirectLight::facing.
    /// For those two on a grid from subdivide(): the layer at density 1, which fills the cells that were left out.
    const BakedLayer* coarse = nullptr;
    /// For direct light, whose gradients a wide filter would flatten: the share of noise that the denoiser leaves in,
    /// for each texel between its taps.
    float tolerated_noise = 0;
    std::vector<vec3> leans;  // Per texel, or empty. For irradiance only: the sum of lean_of() over its light.
};

/// The lean (see `direction_name`) of light from one direction, times its luminance. Such vectors can be summed.
inline vec3 lean_of(float brightness, const vec3& to_light, const vec3& normal) {
    constexpr float mean_cosine = 2.0F / 3;  // Of even light, weighted by its irradiance.
    return brightness * (to_light - mean_cosine * normal);
}

/// One texel of interleaved RGB values.
inline vec3 rgb_at(const std::vector<float>& values, size_t texel) {
    return {values[3 * texel], values[3 * texel + 1], values[3 * texel + 2]};
}

inline void set_rgb(std::vector<float>& values, size_t texel, const vec3& color) {
    for (int channel = 0; channel < 3; ++channel) values[3 * texel + channel] = color[channel];
}

}  // namespace gnomon::bake
