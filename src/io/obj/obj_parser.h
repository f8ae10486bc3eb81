#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gnomon {

/// All of an OBJ file but its numbers. tinyobjloader reads those; left to itself it would also cut names at their
/// first blank, wrap round at 256 corners, read garbage as zero and know no line numbers.
struct ObjOutline {
    static constexpr int flat = 0;
    static constexpr int by_crease_angle = -1;

    struct Face {
        unsigned line;
        unsigned corners;
        unsigned part;
        int smoothing;  // A smoothing group, or one of the two above.
    };

    struct Part {
        std::string name;
        int material;
    };

    std::string geometry;  // The v, vt, vn and f statements alone.
    std::vector<Face> faces;
    std::vector<Part> parts;
    std::vector<std::string> materials;
    std::vector<std::string> libraries;
};

ObjOutline outline_obj(std::string_view text, std::string_view file);

}  // namespace gnomon
