#pragma once

#include "io/gltf/gltf_file.h"
#include "scene/model/model.h"

namespace gnomon::engine {

/// Makes the changes of `part` in the JSON of the file that `model.origin` was read from. A hidden primitive becomes
/// null, so that the others keep their indices.
void change_parts(gltf::File& file, const Model& model);

}  // namespace gnomon::engine
