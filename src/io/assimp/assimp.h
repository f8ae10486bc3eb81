#pragma once

#include "io/import_context.h"
#include "scene/model/model.h"

namespace gnomon {

/// Reads an .fbx, .dae, .ply or .stl file through Assimp, in metres and with Y up.
Model read_with_assimp(ImportContext& context);

}  // namespace gnomon
