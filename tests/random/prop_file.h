#pragma once

#include "recipe.h"

namespace gnomon::test {

/// Writes the prop as a .glb file, and returns how to place it.
ModelPlacement write_prop(const Prop& prop, const Path& file);

}  // namespace gnomon::test
