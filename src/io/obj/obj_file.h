#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/import_context.h"

namespace gnomon {

/// The contents of an OBJ file, with every index checked and counted from zero.
struct ObjFile {
    static constexpr int no_index = -1;

    // Smoothing groups that are not numbers from the file.
    static constexpr int smoothing_off = 0;
    static constexpr int smoothing_unspecified = -1;

    struct Corner {
        int position;
        int uv;      // Or no_index.
        int normal;  // Or no_index.
    };

    struct Face {
        size_t first_corner;
        unsigned corner_count;
        unsigned part;
        int smoothing_group;
    };

    /// The faces of one object or group that have one material.
    struct Part {
        std::string name;
        int material;
    };

    std::vector<dvec3> positions;
    std::vector<dvec3> colors;  // sRGB-encoded, 0..1. One for each position, or none.
    std::vector<dvec2> uvs;     // As in the file: v runs up the image.
    std::vector<vec3> normals;
    std::vector<Corner> corners;
    std::vector<Face> faces;
    std::vector<Part> parts;
    std::vector<std::string> material_names;
    std::vector<std::string> material_libraries;  // The arguments of the `mtllib` statements.
};

/// Through tinyobjloader. Errors name `file`.
ObjFile load_obj_text(std::string_view text, std::string_view file, ImportWarnings& warnings);

}  // namespace gnomon
