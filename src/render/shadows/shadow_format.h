#pragma once

#include <array>

#include "gl/objects.h"
#include "gl/shader_source.h"
#include "settings/techniques.h"

namespace gnomon {

/// The macros of every shader that includes a technique.
struct ShadowVariant {
    TechniqueRef technique = "off";
    bool pages = false;
    int samples = 1;
    int anisotropy = 1;
    int pcf_taps = 0;  // These two are set only for look-ups in raw depth, which filter as they read.
    int pcss_taps = 0;

    gl::Defines defines() const;
    auto operator<=>(const ShadowVariant&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

/// How shadow maps are stored and filtered: the settings, resolved for this device.
struct ShadowFormat {
    TechniqueRef technique;
    bool pages = false;
    bool is_base = false;  // See shaders/pages/base.glsl.
    int resolution = 0;    // Of a view.
    int apron = 0;         // Pages: texels that are stored beyond each side, for look-ups to read.
    int samples = 1;
    int taps = 1;  // Of the blur that is applied to the map.
    int anisotropy = 1;
    FilterKernel kernel = FilterKernel::sliding;  // Never `automatic`.
    double packed_moment_bias = 0;                // For techniques that apply the bias before they store a texel.
    Parameters parameters;                        // As far as the stored texels may depend on them.

    explicit ShadowFormat(const ShadowSettings& settings = {});

    bool holds_raw_depth() const { return technique->storage == MapStorage::depth; }
    bool holds_summed_area() const { return technique->storage == MapStorage::summed_area && !pages; }
    bool is_filterable() const { return technique->linear_texels || (technique->soft && pages); }
    bool has_mipmaps() const { return anisotropy > 1; }
    /// Making a tile reads the depth this many texels outside it.
    int margin() const { return taps / 2 + (pages ? apron : 1); }
    GLenum depth_format() const;
    GLenum texel_format() const;

    /// Binds stored texels for look-ups. Raw depth is also bound to the second unit, with comparisons.
    void bind(const gl::Texture& texels, int unit, int second_unit, gl::Samplers& samplers) const;

    /// For the passes that make the map.
    ShadowVariant variant() const { return {technique, pages, samples, anisotropy}; }

    bool operator==(const ShadowFormat&) const = default;
};

/// The uniform block `parameters`, as the technique's shaders declare it.
std::array<uint32_t, max_parameters> parameter_block_of(const ShadowSettings& settings);

/// For the passes that read the map.
ShadowVariant lookup_variant(const ShadowSettings& settings);

}  // namespace gnomon
