#include "io/tangents.h"

#include "scene/model/weld.h"
#include "trace/sampling.h"

namespace gnomon {
namespace {

/// Of unit length, or zero.
dvec3 in_plane(const dvec3& vector, const dvec3& normal) {
    const dvec3 flat = vector - normal * glm::dot(normal, vector);
    const double length = glm::length(flat);
    return length > 0 && std::isfinite(length) ? flat / length : dvec3(0);
}

struct NormalAndUv : std::array<float, 5> {
    static constexpr int length() { return 5; }
};

}  // namespace

std::vector<vec4> corner_tangents(const Primitive& primitive, const TextureUse& normal_map) {
    const Mesh& mesh = primitive.mesh;
    const std::vector<vec2>& set = normal_map.second_uv_set ? mesh.second_uvs : mesh.uvs;
    const auto uv_at = [&](uint32_t vertex) {
        return set.empty() ? dvec2(0) : dvec2(normal_map.uv_transform * vec3(set[vertex], 1));
    };
    std::vector<NormalAndUv> attributes;
    for (uint32_t vertex = 0; vertex < mesh.normals.size(); ++vertex) {
        const vec3& normal = mesh.normals[vertex];
        const vec2 uv = set.empty() ? vec2(0) : set[vertex];
        attributes.push_back({{normal.x, normal.y, normal.z, uv.x, uv.y}});
    }
    const std::vector<uvec3> triangles = welded_triangles(primitive, attributes);
    std::vector<std::array<dvec3, 2>> sums(mesh.normals.size(), {dvec3(0), dvec3(0)});  // By handedness.
    std::vector<uint8_t> is_mirrored;
    for (const uvec3& corners : triangles) {
        const dmat3 p(primitive.positions[corners.x], primitive.positions[corners.y], primitive.positions[corners.z]);
        const dvec2 first = uv_at(corners.y) - uv_at(corners.x), second = uv_at(corners.z) - uv_at(corners.x);
        const double area = first.x * second.y - first.y * second.x;  // Negative unless mirrored, since v runs down.
        is_mirrored.push_back(area > 0);
        const dvec3 along_u = ((p[1] - p[0]) * second.y - (p[2] - p[0]) * first.y) * glm::sign(area);
        for (int corner = 0; corner < 3; ++corner) {
            const dvec3 normal = mesh.normals[corners[corner]];
            const double cosine = glm::dot(in_plane(p[(corner + 1) % 3] - p[corner], normal),
                                           in_plane(p[(corner + 2) % 3] - p[corner], normal));
            sums[corners[corner]][is_mirrored.back()] +=
                std::acos(std::clamp(cosine, -1.0, 1.0)) * in_plane(along_u, normal);
        }
    }
    std::vector<vec4> tangents;
    for (size_t index = 0; index < 3 * triangles.size(); ++index) {
        const uint32_t vertex = triangles[index / 3][static_cast<int>(index % 3)];
        const vec3 tangent = in_plane(sums[vertex][is_mirrored[index / 3]], mesh.normals[vertex]);
        tangents.emplace_back(tangent != vec3(0) ? tangent : basis_around(mesh.normals[vertex])[0],
                              is_mirrored[index / 3] != 0 ? -1 : 1);
    }
    return tangents;
}

}  // namespace gnomon
