#include "trace/surface_point.h"

#include <algorithm>

namespace gnomon {

vec3 face_normal(const vec3& a, const vec3& b, const vec3& c) {
    const dvec3 across = glm::cross(dvec3(b) - dvec3(a), dvec3(c) - dvec3(a));
    const double length = glm::length(across);
    return length > 0 ? vec3(across / length) : vec3(0);
}

float ray_clearance(const vec3& a, const vec3& b, const vec3& c) {
    const vec3 magnitude = glm::max(glm::abs(a), glm::max(glm::abs(b), glm::abs(c)));
    constexpr float sixteen_ulps = 0x1p-19F;  // A float's precision is 2^-23.
    return sixteen_ulps * std::max({magnitude.x, magnitude.y, magnitude.z});
}

SurfacePoint surface_point(const Mesh& mesh, uint32_t triangle, const vec2& barycentric, bool back) {
    const uvec3 corners = mesh.triangles[triangle];
    const vec3 front = face_normal(mesh.positions[corners.x], mesh.positions[corners.y], mesh.positions[corners.z]);
    return surface_point(mesh, triangle, barycentric, back, front);
}

SurfacePoint surface_point(const Mesh& mesh, uint32_t triangle, const vec2& barycentric, bool back, const vec3& front) {
    const uvec3 corners = mesh.triangles[triangle];
    const vec3 &a = mesh.positions[corners.x], &b = mesh.positions[corners.y], &c = mesh.positions[corners.z];
    const vec3 weights(1 - barycentric.x - barycentric.y, barycentric);
    const vec3 position = interpolate(mesh.positions, corners, barycentric);
    const float side = back ? -1 : 1;

    SurfacePoint point;
    point.face_normal = side * front;
    const vec3 clearance = ray_clearance(a, b, c) * point.face_normal;
    point.position = position + clearance;
    const bool is_bent = has_flag(mesh, triangle, bent_normals);
    if (is_bent) point.behind = -2.0F * clearance;
    for (int corner = 0; corner < 3; ++corner) {
        // Hanika, "Hacking the Shadow Terminator" (2021): rise to each corner's tangent plane, and blend.
        const vec3 normal = (is_bent ? 1 : side) * mesh.normals[corners[corner]];
        const float height = glm::dot(position - mesh.positions[corners[corner]], normal);
        if (!is_bent) point.lift -= weights[corner] * std::min(height, 0.0F) * normal;
        point.normal += weights[corner] * normal;
    }
    const float length = glm::length(point.normal);
    constexpr float min_length = 1e-6F;  // Opposite vertex normals cancel.
    point.normal = length > min_length ? point.normal / length : point.face_normal;
    return point;
}

}  // namespace gnomon
