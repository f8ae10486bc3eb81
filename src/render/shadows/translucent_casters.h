#pragma once

#include "render/shadows/view_job.h"

namespace gnomon {

/// Sums the translucent casters, which the filter then blends over the opaque ones: see shaders/shadows/resolve.glsl.
class TranslucentCasters {
public:
    /// Draws the sums and binds them, or returns false if no such caster reaches the tiles. The view's uniform block
    /// and the opaque casters' depth are bound already.
    bool draw(const ViewJob& job, const TileSet& tiles);

    static size_t bytes_for(int resolution) { return sizeof(vec4) * resolution * resolution; }
    size_t bytes() const { return power_sums_.bytes(); }

private:
    struct Variant {
        ShadowVariant shadow;
        bool instanced = false;
        bool alpha_tested = false;
        bool radial_depth = false;

        gl::ProgramKey key() const;
        auto operator<=>(const Variant&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
    };

    gl::ProgramVariants<Variant> programs_;
    gl::Texture power_sums_;
    gl::Handle framebuffer_;
};

}  // namespace gnomon
