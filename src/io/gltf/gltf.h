#pragma once

#include "io/import_context.h"
#include "scene/model/model.h"

namespace gnomon {

/// The vertex attribute for Mesh::back_uvs. glTF leaves names that start with an underscore to applications.
inline constexpr const char* back_uv_attribute = "_TEXCOORD_BACK";

/// Reads the default scene of a .gltf or .glb file.
Model read_gltf(ImportContext& context);

}  // namespace gnomon
