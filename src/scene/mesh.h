#pragma once

#include <string>
#include <vector>

#include "core/math.h"

namespace gnomon {

/// Triangles of one material. They are finite, have area, and wind anticlockwise seen from their front.
struct Mesh {
    std::string name;
    int material = 0;
    int model = 0;  // Index of its [[model]] table.
    bool casts_shadows = true;
    std::vector<uvec3> triangles;
    std::vector<vec3> positions;
    std::vector<vec3> normals;  // Unit length, on the front's side.

    // Each of these is either empty or has one entry per position.
    std::vector<vec2> uvs;
    std::vector<vec2> second_uvs;
    std::vector<vec2> lightmap_uvs;  // The file's second set, where its textures have put a third in `second_uvs`.
    std::vector<vec2> back_uvs;      // Where an exported lightmap holds the light of the back face.
    std::vector<vec4> colors;        // Linear; multiplies the base colour.
};

inline Bounds bounds_of(const Mesh& mesh) {
    Bounds bounds;
    for (const vec3& position : mesh.positions) bounds.add(position);
    return bounds;
}

}  // namespace gnomon
