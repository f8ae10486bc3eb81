#pragma once

#include "io/import_context.h"
#include "scene/model/model.h"

namespace gnomon {

/// The vertex attribute for Mesh::back_uvs. glTF leaves names that start with an underscore to applications.
inline constexpr const char* back_uv_attribute = "_TEXCOORD_BACK";

inline constexpr double lumens_per_watt = 683;  // glTF's intensities are photometric, and Gnomon's radiometric.
inline constexpr double bulb_size = 0.05;  // Metres. A file's lamps are points, whose shadows would have no penumbra.

/// Reads the default scene of a .gltf or .glb file.
Model read_gltf(ImportContext& context);

}  // namespace gnomon
