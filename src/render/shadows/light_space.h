#pragma once

#include "gnomon/shadows/fit.h"
#include "render/shadows/shadow_view.h"
#include "settings/description.h"

namespace gnomon {

/// The scene as a directional light sees it, and the size of that light. The shadow library's world is scene space.
struct LightSpace : shadows::LightSpace {
    double sun_radius = 0;       // The tangent of the light's angular radius.
    double widest_penumbra = 0;  // The half-width in metres that no penumbra in the scene exceeds.

    bool operator==(const LightSpace&) const = default;
};

/// The boxes bound every surface at every time.
LightSpace light_space_of(const Light& sun, std::span<const Bounds> scene_boxes);

ShadowView view_of(const shadows::Map& map);

}  // namespace gnomon
