#pragma once

#include <map>
#include <set>

#include "scene/scene.h"

namespace gnomon {

struct Model;

/// By their paths, lexically normal.
using ModelFiles = std::map<Path, std::shared_ptr<const Model>>;

/// Reads the models' files, each once, and places them. `files` are those that have been read already.
std::shared_ptr<const Scene> load_scene(std::span<const ModelPlacement> models, Warnings& warnings,
                                        ModelFiles files = {});

/// The files that the description names, and those that its models refer to.
std::set<Path> files_read_for(const SceneDescription& description, const Scene& scene);

}  // namespace gnomon
