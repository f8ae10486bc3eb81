#pragma once

#include "render/shadows/light_space.h"
#include "render/shadows/shadow_view.h"
#include "scene/viewpoint.h"

namespace gnomon {

/// Shadow views that hold every caster over the first `length` metres of the view rays: one, or a finer one around
/// the eye and then that one. They share a depth range, and under perspective they ignore where the camera looks.
std::vector<ShadowView> fit_fog_maps(const LightSpace& light, const Viewpoint& viewpoint, double length,
                                     int resolution);

}  // namespace gnomon
