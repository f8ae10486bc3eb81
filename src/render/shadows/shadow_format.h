#pragma once

#include "gl/objects.h"
#include "gl/shader_source.h"
#include "settings/techniques.h"

namespace gnomon {

/// What the settings come to on this device: all that decides how shadow maps are stored and filtered.
struct ShadowFormat {
    const Technique* technique = nullptr;
    int resolution = 0;
    int samples = 1;
    int taps = 1;  // Of the blur that is applied to the map.
    int anisotropy = 1;
    FilterKernel kernel = FilterKernel::sliding;  // Never `automatic`.

    explicit ShadowFormat(const ShadowSettings& settings = {});

    bool holds_raw_depth() const { return technique->storage == MapStorage::depth; }
    bool holds_sums() const { return technique->storage == MapStorage::summed_area; }
    bool has_mipmaps() const { return anisotropy > 1; }
    GLenum depth_format() const;
    GLenum texel_format() const;

    /// For the passes that make the map.
    gl::Defines defines() const;

    bool operator==(const ShadowFormat&) const = default;
};

/// For the passes that read the map.
gl::Defines lookup_defines(const ShadowSettings& settings);

}  // namespace gnomon
