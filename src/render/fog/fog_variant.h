#pragma once

#include "gl/shader_source.h"

namespace gnomon {

/// The macros of every shader that draws fog.
struct FogVariant {
    enum class Kind { none, unshadowed, moments, march };

    Kind kind = Kind::none;
    bool orthographic = false;

    gl::Defines added_to(gl::Defines defines) const {
        defines.set("FOG", kind != Kind::none).set("FOG_ORTHOGRAPHIC", orthographic);
        return defines.set("FOG_MOMENTS", kind == Kind::moments).set("FOG_MARCH", kind == Kind::march);
    }
    auto operator<=>(const FogVariant&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

}  // namespace gnomon
