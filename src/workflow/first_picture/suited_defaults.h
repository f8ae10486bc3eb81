#pragma once

#include "scene/light/sky_sun.h"
#include "workflow/first_picture/hints.h"

namespace gnomon {

/// Gives a bare model, whose own lights and cameras are already in the description, a good first picture: cameras, a
/// sun, an exposure and distances. If `may_add_ground`, an object also gets a ground, as the last of the models.
/// With a `sky_sun` it gets no sun, and the rest suits that one.
std::vector<Hint> suit_to_bare_model(SceneDescription& description, const Scene& scene, const SkySun* sky_sun,
                                     bool may_add_ground);

}  // namespace gnomon
