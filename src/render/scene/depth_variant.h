#pragma once

#include "gl/programs.h"

namespace gnomon {

/// A variant of the depth-only program. All but the first two members matter only to materials with holes.
struct DepthVariant {
    bool instanced = false;
    bool radial_depth = false;
    bool alpha_tested = false;
    bool dithered = false;  // A translucent caster, or a distant cut-out, covers its share of the samples.
    bool for_camera = false;
    bool opaque_texels_only = false;
    bool transmission_tested = false;  // The texture that is tested is that of glass.
    bool shows_specks = false;
    int samples = 1;

    gl::ProgramKey key() const {
        gl::Defines defines;
        defines.set("INSTANCED", instanced)
            .set("ALPHA_TESTED", alpha_tested)
            .set("TRANSLUCENT", dithered && !for_camera)
            .set("KEEPS_COVERAGE", dithered && for_camera);
        defines.set("FOR_CAMERA", for_camera).set("OPAQUE_TEXELS_ONLY", opaque_texels_only).set("SAMPLES", samples);
        defines.set("RADIAL_DEPTH", radial_depth).set("TRANSMISSION_TESTED", transmission_tested);
        defines.set("SHOWS_SPECKS", shows_specks);
        return {{"scene/depth.vert", "scene/depth.frag"}, defines};
    }
    auto operator<=>(const DepthVariant&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

}  // namespace gnomon
