#pragma once

#include "scene/scene.h"

namespace gnomon {

/// Reads the models' files and places them.
std::shared_ptr<const Scene> load_scene(std::span<const ModelPlacement> models, Warnings& warnings);

}  // namespace gnomon
