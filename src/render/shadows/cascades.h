// The sun's cascades: the shadow library's, with what soft techniques add.
#pragma once

#include "render/shadows/shadow_view.h"

namespace gnomon {

struct Cascade {
    ShadowView view;
    double limit = 0;  // The greatest `csm_distance` that it serves: see shaders/lib/cascades.glsl.
    /// Set where soft shadows leave distant casters out of this cascade. The last cascade then gives the shadow of all
    /// casters before this light-space z.
    std::optional<double> distant_caster_z;

    bool operator==(const Cascade&) const = default;
};

shadows::Settings library_settings(const ShadowSettings& settings);

/// From fine to coarse. Each contains the receivers of those before it.
std::vector<Cascade> fit_cascades(const LightSpace& light, const Viewpoint& viewpoint, const ShadowSettings& settings);

}  // namespace gnomon
