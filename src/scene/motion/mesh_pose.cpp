#include "scene/motion/mesh_pose.h"

#include <algorithm>
#include <span>

#include "scene/model/model.h"
#include "scene/model/model_limits.h"

namespace gnomon {
namespace {

vec3 unit_or(const dvec3& vector, const vec3& otherwise) {
    const double length = glm::length(vector);
    return length > 0 && std::isfinite(length) ? vec3(vector / length) : otherwise;
}

/// Loading refuses positions past the limit, but it only samples an animation, so a pose may still hold one.
vec3 kept_finite(const dvec3& position) {
    const dvec3 limit(limits::motion_extent);
    return glm::mix(limit, position, glm::lessThan(glm::abs(position), limit));
}

/// Linear blend skinning, with the weights normalised.
dmat4 blend_joints(const Primitive& primitive, size_t vertex, std::span<const dmat4> joints) {
    dmat4 sum(0);
    double total = 0;
    for (const std::vector<Influence>& set : primitive.influences) {
        for (int slot = 0; slot < 4; ++slot) {
            const double weight = set[vertex].weights[slot];
            if (weight <= 0) continue;
            sum += joints[set[vertex].joints[slot]] * weight;
            total += weight;
        }
    }
    return total > 0 ? sum / total : joints.front();
}

uvec3 reversed_winding(const uvec3& corners) {
    return {corners[0], corners[2], corners[1]};
}

void set_flat_normals(PosedVertices& vertices, std::span<const uvec3> triangles, bool mirrored) {
    for (const uvec3& triangle : triangles) {
        const uvec3 corners = mirrored ? reversed_winding(triangle) : triangle;
        const dvec3 first = vertices.positions[corners[0]];
        const dvec3 across =
            glm::cross(dvec3(vertices.positions[corners[1]]) - first, dvec3(vertices.positions[corners[2]]) - first);
        const vec3 normal = unit_or(across, vertices.normals[corners[0]]);
        for (int corner = 0; corner < 3; ++corner) vertices.normals[corners[corner]] = normal;
    }
}

std::vector<vec4> morphed_colors(const Primitive& primitive, std::span<const double> weights) {
    std::vector<vec4> colors;
    for (size_t index = 0; index < std::min(weights.size(), primitive.targets.size()); ++index) {
        const std::vector<vec4>& shifts = primitive.targets[index].colors;
        if (shifts.empty()) continue;
        if (colors.empty()) colors = primitive.mesh.colors;
        for (size_t vertex = 0; vertex < colors.size(); ++vertex)
            colors[vertex] += weights[index] * dvec4(shifts[vertex]);
    }
    for (vec4& color : colors) color = glm::clamp(glm::mix(color, vec4(0), glm::isnan(color)), 0.0F, 1.0F);
    return colors;
}

}  // namespace

bool mirrors(const dmat4& transform) {
    return glm::determinant(dmat3(transform)) < 0;
}

dmat3 normal_matrix(const dmat3& transform) {
    const dmat3 cofactors(glm::cross(transform[1], transform[2]), glm::cross(transform[2], transform[0]),
                          glm::cross(transform[0], transform[1]));
    return glm::determinant(transform) < 0 ? -cofactors : cofactors;
}

PosedVertices posed_vertices(const Primitive& primitive, const MeshPose& pose) {
    const bool skinned = !pose.joint_matrices.empty();
    const std::vector<double>& weights = pose.morph_weights;
    dmat4 transform = pose.scene_from_mesh;
    dmat3 for_normals = normal_matrix(dmat3(transform));

    PosedVertices posed{std::vector<vec3>(primitive.positions.size()), primitive.mesh.normals, primitive.mesh.tangents,
                        morphed_colors(primitive, weights)};
    for (size_t vertex = 0; vertex < posed.positions.size(); ++vertex) {
        dvec3 position = primitive.positions[vertex];
        dvec3 normal = posed.normals[vertex];
        for (size_t index = 0; index < std::min(weights.size(), primitive.targets.size()); ++index) {
            const MorphTarget& target = primitive.targets[index];
            if (weights[index] == 0) continue;
            if (!target.positions.empty()) position += weights[index] * dvec3(target.positions[vertex]);
            if (!target.normals.empty()) normal += weights[index] * dvec3(target.normals[vertex]);
        }
        if (skinned) {
            transform = blend_joints(primitive, vertex, pose.joint_matrices);
            for_normals = normal_matrix(dmat3(transform));
        }
        posed.positions[vertex] = kept_finite(transform * dvec4(position, 1));
        posed.normals[vertex] = unit_or(for_normals * normal, posed.normals[vertex]);
        if (posed.tangents.empty()) continue;
        vec4& tangent = posed.tangents[vertex];
        tangent = {unit_or(dmat3(transform) * dvec3(tangent), tangent), mirrors(transform) ? -tangent.w : tangent.w};
    }
    if (primitive.flat && (skinned || !primitive.targets.empty())) {
        set_flat_normals(posed, primitive.mesh.triangles, mirrors(pose.scene_from_mesh));
    }
    return posed;
}

Mesh posed_mesh(const Primitive& primitive, const MeshPose& pose) {
    PosedVertices vertices = posed_vertices(primitive, pose);
    Mesh mesh = primitive.mesh;
    mesh.positions = std::move(vertices.positions);
    mesh.normals = std::move(vertices.normals);
    mesh.tangents = std::move(vertices.tangents);
    if (!vertices.colors.empty()) mesh.colors = std::move(vertices.colors);
    if (mirrors(pose.scene_from_mesh)) std::ranges::transform(mesh.triangles, mesh.triangles.begin(), reversed_winding);
    return mesh;
}

}  // namespace gnomon
