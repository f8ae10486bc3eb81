#pragma once

#include "scene/scene.h"

namespace gnomon {

/// A lamp inside a closed and opaque globe would light nothing. Unless its size is given, it grows to take the globe
/// in, which then casts no shadow from it. Rooms and crates stay shut, as does any shell that holds a camera.
void fit_lamps_to_globes(SceneDescription& description, const Scene& scene);

}  // namespace gnomon
