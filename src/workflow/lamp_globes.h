#pragma once

#include "scene/scene.h"

namespace gnomon {

/// A lamp inside a small, closed and opaque shell would light nothing. Unless its size is given, it grows to take the
/// shell in, which then casts no shadow from it. A shell that holds a camera is a room, and stays shut.
void fit_lamps_to_globes(SceneDescription& description, const Scene& scene);

}  // namespace gnomon
