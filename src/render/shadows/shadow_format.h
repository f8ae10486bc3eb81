#pragma once

#include "gl/objects.h"
#include "gl/shader_source.h"
#include "settings/techniques.h"

namespace gnomon {

/// The macros of every shader that includes a technique.
struct ShadowVariant {
    const Technique* technique = nullptr;
    int samples = 1;
    bool mipmaps = false;
    int pcf_taps = 0;  // These two are set only for look-ups in raw depth, which filter as they read.
    int pcss_taps = 0;

    gl::Defines defines() const;
    auto operator<=>(const ShadowVariant&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

/// How shadow maps are stored and filtered: the settings, resolved for this device.
struct ShadowFormat {
    const Technique* technique = nullptr;
    int resolution = 0;
    int samples = 1;
    int taps = 1;  // Of the blur that is applied to the map.
    int anisotropy = 1;
    FilterKernel kernel = FilterKernel::sliding;  // Never `automatic`.
    double packed_moment_bias = 0;                // For techniques that apply the bias before they store a texel.

    explicit ShadowFormat(const ShadowSettings& settings = {});

    bool holds_raw_depth() const { return technique->storage == MapStorage::depth; }
    bool holds_summed_area() const { return technique->storage == MapStorage::summed_area; }
    bool has_mipmaps() const { return anisotropy > 1; }
    GLenum depth_format() const;
    GLenum texel_format() const;

    /// For the passes that make the map.
    ShadowVariant variant() const { return {technique, samples, has_mipmaps()}; }

    bool operator==(const ShadowFormat&) const = default;
};

/// For the passes that read the map.
ShadowVariant lookup_variant(const ShadowSettings& settings);

}  // namespace gnomon
