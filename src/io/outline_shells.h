#pragma once

#include "scene/model/model.h"

namespace gnomon {

/// A cartoon model draws its outline as a slightly larger copy of itself, turned inside out. This finds such meshes and
/// stops their shadows. A room of single planes is inside out too, but does not cling to what it holds.
void mark_outline_shells(Model& model);

}  // namespace gnomon
