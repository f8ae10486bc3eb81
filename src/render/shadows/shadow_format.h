#pragma once

#include <array>

#include "gl/objects.h"
#include "gl/shader_source.h"
#include "settings/techniques.h"

namespace gnomon {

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
    gl::TextureShape depth_shape(int layers = 1) const;
    GLenum texel_format() const;

    /// Binds stored texels for look-ups. Raw depth is also bound to the second unit, with comparisons.
    void bind(const gl::Texture& texels, int unit, int second_unit) const;

    /// The macros of the shaders that read a view's depth samples,
    gl::Defines depth_defines() const { return gl::Defines().set("PAGES", pages).set("DEPTH_SAMPLES", samples); }
    /// and of those that also include the technique.
    gl::Defines defines() const;

    bool operator==(const ShadowFormat&) const = default;
};

/// The uniform block `parameters`, as the technique's shaders declare it.
std::array<uint32_t, max_parameters> parameter_block_of(const ShadowSettings& settings);

/// The macros of the shaders that read the map.
gl::Defines lookup_defines(const ShadowSettings& settings);

}  // namespace gnomon
