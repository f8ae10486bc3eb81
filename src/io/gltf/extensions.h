#pragma once

#include "io/gltf/gltf_file.h"

namespace gnomon::gltf {

/// From a node, for KHR_animation_pointer.
inline constexpr std::string_view visibility_path = "extensions/KHR_node_visibility/visible";

inline constexpr std::string_view unused_extension_warning = "extensions that would change the picture are not drawn";

/// Whether a file that requires it can still be opened.
bool may_be_required(std::string_view extension);

/// Names those of Khronos' extensions, and of the multi-vendor ones, that the file uses to no effect in Gnomon.
void warn_of_unused_extensions(const File& file, ImportWarnings& warnings);

}  // namespace gnomon::gltf
