#pragma once

#include <string>
#include <vector>

#include "core/math.h"

namespace gnomon {

/// An indexed triangle list with one material. Its triangles are finite, have area, and wind anticlockwise seen from
/// the front.
struct Mesh {
    std::string name;
    int material = 0;
    int model = 0;  // Index of the [[model]] table that it came from.
    bool casts_shadows = true;
    std::vector<uvec3> triangles;
    std::vector<vec3> positions;
    std::vector<vec3> normals;  // Unit length, on the front side.

    // Each of these is either empty or has one entry per position.
    std::vector<vec2> uvs;
    std::vector<vec2> second_uvs;
    std::vector<vec2> lightmap_uvs;  // glTF's TEXCOORD_1, if the material's textures need `second_uvs` for another set.
    std::vector<vec2> back_uvs;      // Lightmap coordinates of the back faces, in an exported model.
    std::vector<vec4> colors;        // Linear; multiplies the base colour.
};

inline Bounds bounds_of(const Mesh& mesh) {
    Bounds bounds;
    for (const vec3& position : mesh.positions) bounds.add(position);
    return bounds;
}

/// The lightmap UVs that the mesh's author made: glTF's TEXCOORD_1. Empty if there are none.
inline const std::vector<vec2>& own_lightmap_uvs(const Mesh& mesh) {
    return mesh.lightmap_uvs.empty() ? mesh.second_uvs : mesh.lightmap_uvs;
}

/// False for a degenerate triangle: a point, a line to within rounding, or one whose corners are not finite.
bool has_area(const dvec3& a, const dvec3& b, const dvec3& c);

}  // namespace gnomon
