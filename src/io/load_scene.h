#pragma once

#include <set>

#include "scene/scene.h"

namespace gnomon {

/// Reads the models' files, each once, and places them.
std::shared_ptr<const Scene> load_scene(std::span<const ModelPlacement> models, Warnings& warnings);

/// The files that the description names, and those that its models refer to.
std::set<Path> files_read_for(const SceneDescription& description, const Scene& scene);

}  // namespace gnomon
