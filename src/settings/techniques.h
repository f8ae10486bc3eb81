#pragma once

#include <span>
#include <string_view>

#include "settings/description.h"

namespace gnomon {

/// What a technique keeps per shadow-map texel.
enum class MapStorage {
    none,
    depth,      // One depth sample, unfiltered.
    unorm16x4,  // These three hold blurred functions of multisampled depth.
    float32x2,
    float32x4,
    summed_area,  // Four wrapping 32-bit sums.
};

/// A way to turn light-space depth into visibility. Its code is shaders/techniques/NAME.glsl.
struct Technique {
    std::string_view name;
    std::string_view summary;
    MapStorage storage = MapStorage::none;
    Biases biases;              // Defaults. A moment bias or bleed of 0 marks one that the technique ignores.
    bool soft = false;          // The penumbra follows the sun's size and the distance to the caster.
    bool linear_texels = true;  // Stored texels may be interpolated and mipmapped.
};

/// In the order of reports and menus; "off" is last.
std::span<const Technique> techniques();

/// Throws for an unknown name.
const Technique& technique_named(std::string_view name);

/// The settings' own biases, and the technique's where they are unset.
Biases biases_of(const ShadowSettings& shadow);

/// The same settings for another technique, which brings its own default biases.
ShadowSettings with_technique(ShadowSettings shadow, std::string_view name);

}  // namespace gnomon
