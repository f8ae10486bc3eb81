#pragma once

#include "trace/surface_point.h"

namespace gnomon::bake {

/// Adds a vertex with the attributes that a triangle has at `barycentric`, and returns its index. The caller gives the
/// position, so that it is the same on both sides of an edge.
inline uint32_t add_vertex(Mesh& mesh, const uvec3& triangle, const vec3& position, const vec2& barycentric) {
    const auto append = [&](auto& values) {
        if (!values.empty()) values.push_back(interpolate(values, triangle, barycentric));
    };
    mesh.positions.push_back(position);
    append(mesh.normals);
    append(mesh.tangents);
    for (std::vector<vec2>* set : {&mesh.uvs, &mesh.second_uvs, &mesh.lightmap_uvs, &mesh.back_uvs}) append(*set);
    append(mesh.colors);
    if (!mesh.flags.empty()) mesh.flags.push_back(mesh.flags[triangle.x]);
    vec3& normal = mesh.normals.back();
    constexpr float min_length = 1e-6F;  // Opposite normals cancel.
    normal = glm::length(normal) > min_length ? glm::normalize(normal) : mesh.normals[triangle.x];
    return static_cast<uint32_t>(mesh.positions.size()) - 1;
}

}  // namespace gnomon::bake
