#pragma once

#include <cstdint>

#include "scene/model/mesh.h"

namespace gnomon {

/// A point on one face of a triangle, offset so that rays from it miss that triangle. Normals point to that face's
/// side, unless they are `bent_normals`.
struct SurfacePoint {
    vec3 position{0};  // Just off the triangle: far enough that rounding cannot put it behind.
    vec3 face_normal{0};
    vec3 normal{0};  // Interpolated.
    vec3 lift{0};    // From `position` to the curved surface that the vertex normals describe.
    vec3 behind{0};  // On a card with bent normals: from `position` to just off its other side.

    /// The origin of a shadow ray. It is lifted only where the light grazes the triangle, which smooths the shadow
    /// terminator and moves no other shadow. A card with bent normals is lit from either side.
    vec3 origin_towards(const vec3& to_light) const {
        if (behind != vec3(0)) return glm::dot(face_normal, to_light) < 0 ? position + behind : position;
        constexpr float grazing_cosine = 0.1F;  // The lift fades in over the last 6 degrees.
        return position + glm::clamp(1 - glm::dot(face_normal, to_light) / grazing_cosine, 0.0F, 1.0F) * lift;
    }
};

SurfacePoint surface_point(const Mesh& mesh, uint32_t triangle, const vec2& barycentric, bool back);

/// A faster form, for callers that know the triangle's geometric normal and its `corner_lifts`.
SurfacePoint surface_point(const Mesh& mesh, uint32_t triangle, const vec2& barycentric, bool back, const vec3& front,
                           const vec3& corner_lifts);

/// The unit normal of a triangle's front, at any scale; zero for one without area.
vec3 face_normal(const vec3& a, const vec3& b, const vec3& c);

/// How far off a triangle its rays start: a few times the rounding error of its coordinates.
float ray_clearance(const vec3& a, const vec3& b, const vec3& c);

template <typename Value>
Value interpolate(const std::vector<Value>& values, const uvec3& corners, const vec2& barycentric) {
    const Value& first = values[corners.x];
    return first + barycentric.x * (values[corners.y] - first) + barycentric.y * (values[corners.z] - first);
}

}  // namespace gnomon
