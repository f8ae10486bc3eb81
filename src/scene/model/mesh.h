#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/math.h"

namespace gnomon {

/// What loading has found out about a triangle. Its three vertices have the same flags, so its pieces keep them.
enum FaceFlag : uint8_t {
    /// It is part of a card whose normals an artist has turned away from it, as grass is lit like the ground. Both
    /// sides use those normals as they are, and the card does not shadow itself.
    bent_normals = 1,
    /// It lets light through, and lies on another triangle like it, often back to back. Only that one casts a shadow.
    repeated_face = 2,
};

/// An indexed triangle list with one material. Its triangles are finite, have area, and wind anticlockwise seen from
/// the front.
struct Mesh {
    std::string name;
    int material = 0;
    int model = 0;  // Index of the [[model]] table that it came from.
    bool casts_shadows = true;
    std::vector<uvec3> triangles;
    std::vector<vec3> positions;
    std::vector<vec3> normals;  // Unit length. On the front side, unless they are `bent_normals`.

    // Each of these is either empty or has one entry per position.
    /// Only under a normal map. As in glTF: xyz points to the image's right, and w cross(normal, xyz) to its top.
    std::vector<vec4> tangents;
    std::vector<vec2> uvs;
    std::vector<vec2> second_uvs;
    std::vector<vec2> lightmap_uvs;  // glTF's TEXCOORD_1, if the material's textures need `second_uvs` for another set.
    std::vector<vec2> back_uvs;      // Lightmap coordinates of the back faces, in an exported model.
    std::vector<vec4> colors;        // Linear; multiplies the base colour.
    std::vector<uint8_t> flags;      // FaceFlag bits.
};

inline bool has_flag(const Mesh& mesh, uint32_t triangle, FaceFlag flag) {
    return !mesh.flags.empty() && (mesh.flags[mesh.triangles[triangle].x] & flag) != 0;
}

inline bool casts_shadow(const Mesh& mesh, uint32_t triangle) {
    return mesh.casts_shadows && !has_flag(mesh, triangle, repeated_face);
}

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
