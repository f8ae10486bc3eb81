#pragma once

#include "bake/bake.h"
#include "workflow/open_scene.h"

namespace gnomon {

/// What the baker needs of an open scene. Animated lights are placed at `time`, by default the capture's.
BakeInput bake_input_of(const OpenScene& open, std::optional<double> time = {});

}  // namespace gnomon
