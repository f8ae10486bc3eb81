#pragma once

#include "io/engine/mesh_copier.h"

namespace gnomon::engine {

/// Copies the nodes, skins and animations of one [[model]] table, the scene's `model`-th, into the default scene.
/// Returns the document's index of the file's first node.
int copy_nodes(SceneDocument& document, SourceFile& source, MeshCopier& meshes, const Scene& scene, size_t model,
               const InstancedLighting& lighting);

}  // namespace gnomon::engine
