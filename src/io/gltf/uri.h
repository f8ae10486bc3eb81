#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/import_context.h"

namespace gnomon::gltf {

/// Whether the URI holds its data itself, in place of naming a file.
bool is_data_uri(std::string_view uri);

/// The bytes of a base64 data URI, or of the file that a relative URI names. None if there is no such file, or the
/// data is not base64.
std::optional<std::string> read_uri(std::string_view uri, ImportContext& context);

}  // namespace gnomon::gltf
