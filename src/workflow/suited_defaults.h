// Settings that follow from a scene's geometry, whatever its scale.
#pragma once

#include "scene/scene.h"

namespace gnomon {

/// Looks down on the scene from its front right.
Camera overview_camera(const Scene& scene, ivec2 picture_size);

/// Gives a bare model, whose own lights and cameras are already in the description, a good first picture.
void suit_to_bare_model(SceneDescription& description, const Scene& scene);

}  // namespace gnomon
