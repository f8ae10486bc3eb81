#pragma once

#include "scene/baked/instanced_lighting.h"
#include "scene/scene.h"

namespace gnomon {

/// Packs a finished bake again, so that each copy of a mesh has a tile of the atlas, laid out like those of the other
/// copies. If no mesh has copies, the pages stay as they are.
InstancedLighting instanced_lighting(const Scene& scene, const BakedLighting& lighting, int largest_page);

}  // namespace gnomon
