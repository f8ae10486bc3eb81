#pragma once

#include "workflow/first_picture/hints.h"

namespace gnomon {

/// Gives a bare model, whose own lights and cameras are already in the description, a good first picture: cameras, a
/// sun, an exposure and distances. If `may_add_ground`, an object also gets a ground, as the last of the models.
std::vector<Hint> suit_to_bare_model(SceneDescription& description, const Scene& scene, bool may_add_ground);

}  // namespace gnomon
