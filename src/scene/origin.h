#pragma once

#include "scene/model/model_instance.h"

namespace gnomon {

/// The origin of scene space, in world space: the mean of the static triangles' corners, since floats need their
/// precision most where the detail is. If something far away drags the mean from the main group of models, the origin
/// is the median triangle instead. Either moves with the models, so scene space is the same wherever they all stand.
/// Dynamic triangles count only if there are no static ones, so that editing them does not invalidate a bake.
dvec3 choose_origin(std::span<const ModelInstance> instances);

}  // namespace gnomon
