#include "trace/surface_point.h"

#include <algorithm>

#include "scene/geometry/terminator.h"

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
    const mat3 positions(mesh.positions[corners.x], mesh.positions[corners.y], mesh.positions[corners.z]);
    SurfacePoint point = surface_point(mesh, triangle, barycentric, back,
                                       face_normal(positions[0], positions[1], positions[2]), vec3(0));
    if (back || has_flag(mesh, triangle, bent_normals)) return point;
    const mat3 normals(mesh.normals[corners.x], mesh.normals[corners.y], mesh.normals[corners.z]);
    point.lift = terminator_height(positions, normals, {1 - barycentric.x - barycentric.y, barycentric}) * point.normal;
    return point;
}

SurfacePoint surface_point(const Mesh& mesh, uint32_t triangle, const vec2& barycentric, bool back, const vec3& front,
                           const vec3& corner_lifts) {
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
    const mat3 normals(mesh.normals[corners.x], mesh.normals[corners.y], mesh.normals[corners.z]);
    point.normal = (is_bent ? 1 : side) * (normals * weights);
    const float length = glm::length(point.normal);
    constexpr float min_length = 1e-6F;  // Opposite vertex normals cancel.
    point.normal = length > min_length ? point.normal / length : point.face_normal;
    if (!back && !is_bent)
        point.lift =
            (parabola_height(mat3(a, b, c), normals, weights) + glm::dot(corner_lifts, weights)) * point.normal;
    return point;
}

}  // namespace gnomon
