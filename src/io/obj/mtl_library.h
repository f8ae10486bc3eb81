#pragma once

#include <tiny_obj_loader.h>

#include "io/import_context.h"

namespace gnomon {

/// An MTL file, as tinyobjloader reads it. Values are as written, and may be out of range. `illum` and `roughness` are
/// negative where the file gives none.
struct MtlLibrary {
    Path folder;  // Its texture names are relative to this.
    bool is_from_blender = false;
    bool is_from_maya = false;
    std::map<std::string, tinyobj::material_t> materials;     // The first of each name.
    std::multimap<std::string, std::string> names;            // By their folded form.
    std::vector<std::pair<std::string, std::string>> faults;  // For `ImportWarnings::add`.
};

/// Keywords may have any letter case. A statement whose numbers are unreadable is left out, as a fault.
MtlLibrary read_mtl_library(const Path& file);

}  // namespace gnomon
