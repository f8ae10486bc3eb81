#pragma once

#include "scene/model/model_instance.h"
#include "scene/scene.h"

namespace gnomon {

/// Makes a scene of models that are already in memory. Instances of one Model share its meshes and materials. Fails if
/// there is no triangle to draw, or if something lies past limits::extent.
Scene assemble_scene(std::span<const ModelInstance> instances, Warnings& warnings);

}  // namespace gnomon
