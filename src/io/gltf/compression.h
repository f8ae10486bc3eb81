// Compressed geometry. Each function decodes all of one extension's data into new buffers and points the file's JSON at
// them, so everything else reads a plain glTF. Sizes are checked before any memory is taken.
#pragma once

#include <array>

#include "io/gltf/gltf_file.h"

namespace gnomon::gltf {

/// The two differ only in that the second has more codecs.
inline constexpr std::array meshopt_extensions{"EXT_meshopt_compression", "KHR_meshopt_compression"};
inline constexpr const char* draco_extension = "KHR_draco_mesh_compression";

/// A buffer's or a buffer view's object under either of `meshopt_extensions`.
JsonValue meshopt_extension_of(JsonValue owner);

void expand_meshopt(File& file);
void expand_draco(File& file);

}  // namespace gnomon::gltf
