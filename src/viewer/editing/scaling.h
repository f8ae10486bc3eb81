// Keeps a scene's picture as it was while its only model changes size.
#pragma once

#include "settings/description.h"

namespace gnomon::viewer {

struct Scaling {
    dvec3 pivot{0};
    double factor = 1;
};

Camera scaled(Camera camera, const Scaling& scaling);

/// If the model is the only one but for grounds, and its scale has changed evenly, then the cameras, lamps, grounds,
/// distances and texel density follow.
std::optional<Scaling> scale_surroundings(SceneDescription& description, const ModelPlacement& before,
                                          const ModelPlacement& after);

}  // namespace gnomon::viewer
