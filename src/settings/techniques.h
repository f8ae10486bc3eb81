#pragma once

#include <span>
#include <string_view>

#include "settings/description.h"

namespace gnomon {

/// What a technique keeps per shadow-map texel.
enum class MapStorage {
    none,
    depth,      // One depth sample, unfiltered.
    unorm16x4,  // These four hold blurred functions of multisampled depth.
    float32x1,
    float32x2,
    float32x4,
    summed_area,  // Four wrapping 32-bit sums.
};

inline constexpr size_t max_parameters = 16;

/// A number that a technique declares for itself. Its shader reads it as `parameters.NAME`.
struct Parameter {
    std::string name;
    std::string help;
    double min = 0;
    double max = 1;
    bool is_integer = false;
    bool is_logarithmic = false;  // For its slider, and for the steps of tuning.
    bool is_tuned = true;
    size_t line = 0;  // Of the technique's file.
};

/// A way to turn light-space depth into visibility, as one GLSL file declares it: see docs/techniques.md.
struct Technique {
    std::string name;  // Its file's stem.
    std::string summary;
    Path file;            // Empty for a built-in one, which is shaders/techniques/NAME.glsl.
    std::string text;     // With plain line feeds, and no byte order mark.
    std::string hash;     // Of `text`.
    std::string problem;  // If not empty, why the file could not be read. `check_description` reports it.

    MapStorage storage = MapStorage::none;
    Biases biases;              // Defaults. A moment bias or bleed of 0 marks one that the technique ignores.
    bool soft = false;          // The penumbra follows the light's size and the distance to the caster.
    bool linear_texels = true;  // Stored texels may be interpolated and mipmapped.
    int order = 0;              // Among the built-in techniques.
    std::vector<Parameter> parameters;
};

/// The built-in techniques, in the order of reports and menus.
std::span<const Technique> techniques();

/// A built-in technique. Throws for an unknown name.
const Technique& technique_named(std::string_view name);

/// What `shadow.technique` calls it: a built-in technique's name, or else its file's path.
std::string technique_key(const Technique& technique);

/// What messages call its file.
std::string source_name(const Technique& technique);

/// Whether both are the same built-in technique, or versions of the same file.
bool is_same_source(const Technique& first, const Technique& second);

/// Null if it has none of that name.
const Parameter* find_parameter(const Technique& technique, std::string_view name);

/// The settings' own biases and parameters, and the technique's where they are unset.
Biases biases_of(const ShadowSettings& shadow);

/// As --set does it: the biases stay set, and so do the parameters, but for those that only the old technique has.
void set_technique(ShadowSettings& shadow, const TechniqueRef& technique);

/// The same settings for another technique, which brings its own defaults. Another version of the same file keeps the
/// biases, and the parameters as far as it still allows them.
ShadowSettings with_technique(ShadowSettings shadow, const TechniqueRef& technique);

/// Whether a key of `[shadow]` can change what the technique draws.
bool technique_uses_key(const Technique& technique, std::string_view key);

}  // namespace gnomon
