#pragma once

#include "io/import_context.h"
#include "scene/model/model.h"

namespace gnomon {

/// Reads an OBJ file as one node, with a primitive for each material of each object or group.
Model read_obj(ImportContext& context);

/// One material for each of `names`, from the MTL files in `libraries`. An empty name gives the default material.
std::vector<Material> read_mtl(ImportContext& context, const std::vector<std::string>& libraries,
                               const std::vector<std::string>& names);

}  // namespace gnomon
