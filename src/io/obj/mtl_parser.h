#pragma once

#include "io/import_context.h"

namespace gnomon {

/// The statements of an MTL file that are used, in the one spelling that tinyobjloader reads rightly.
std::string tidied_mtl(std::string_view text, std::string_view file, Problems& problems);

}  // namespace gnomon
