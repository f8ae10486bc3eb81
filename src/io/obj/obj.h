#pragma once

#include "io/import_context.h"
#include "scene/model.h"

namespace gnomon {

/// One node, whose shape has a primitive for each material of each object or group.
Model read_obj(Import& import);

/// One material for each name, from the files that the `mtllib` statements list. An empty name is the default.
std::vector<Material> read_mtl(Import& import, const std::vector<std::string>& libraries,
                               const std::vector<std::string>& names);

}  // namespace gnomon
