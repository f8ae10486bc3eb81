#pragma once

#include "io/import_context.h"
#include "scene/model.h"

namespace gnomon {

/// The vertex attribute for Mesh::back_uvs. glTF leaves names that start with an underscore to applications.
inline constexpr const char* back_uv_attribute = "_TEXCOORD_BACK";

/// The file's default scene, from a .gltf or a .glb.
Model read_gltf(Import& import);

}  // namespace gnomon
