// Makes the document's lights and cameras those that the scene was baked with. One from a model's file keeps its node;
// one from the scene file gets a new node.
#pragma once

#include "io/engine/scene_document.h"

namespace gnomon::engine {

// `first_nodes` has, for each of the scene's models, the document's index of its file's first node.

/// Returns the node of each of the description's lights.
std::vector<int> add_lights(SceneDocument& document, const SceneDescription& description, const Scene& scene,
                            std::span<const int> first_nodes);

/// Returns the node of each of the description's cameras.
std::vector<int> add_cameras(SceneDocument& document, const SceneDescription& description, const Scene& scene,
                             std::span<const int> first_nodes);

}  // namespace gnomon::engine
