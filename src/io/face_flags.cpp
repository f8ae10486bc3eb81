#include "io/face_flags.h"

#include <algorithm>
#include <array>
#include <set>
#include <span>

#include "core/disjoint_sets.h"
#include "scene/model/weld.h"

namespace gnomon {
namespace {

/// Zero for a triangle without area.
std::vector<vec3> face_normals_of(const Primitive& primitive) {
    std::vector<vec3> normals;
    for (const uvec3& corners : primitive.mesh.triangles) {
        const dvec3 &a = primitive.positions[corners.x], &b = primitive.positions[corners.y],
                    &c = primitive.positions[corners.z];
        normals.emplace_back(has_area(a, b, c) ? glm::normalize(glm::cross(b - a, c - a)) : dvec3(0));
    }
    return normals;
}

/// In degrees from 0 to 90: a sheet's two sides count as parallel.
float angle_between_lines(const vec3& first, const vec3& second) {
    return glm::degrees(std::acos(std::min(std::abs(glm::dot(first, second)), 1.0F)));
}

/// A smooth solid's vertex normal lies among the normals of the faces round it, however coarse it is. A bent one lies
/// far outside them. Each connected part is judged as a whole.
void flag_bent_normals(const Primitive& primitive, std::span<const vec3> faces, std::vector<uint8_t>& flags) {
    constexpr float least_bend = 25;  // Degrees, as are the next two.
    constexpr float least_bend_past_faces = 15;
    constexpr float flat_spread = 20;
    const std::vector<vec3>& normals = primitive.mesh.normals;
    std::vector<bool> leans(faces.size());
    for (size_t index = 0; index < faces.size(); ++index) {
        const uvec3& corners = primitive.mesh.triangles[index];
        const vec3 sum = normals[corners.x] + normals[corners.y] + normals[corners.z];
        leans[index] = faces[index] != vec3(0) && glm::length(sum) > 1 &&
                       angle_between_lines(glm::normalize(sum), faces[index]) > least_bend;
    }
    if (std::ranges::find(leans, true) == leans.end()) return;

    const std::vector<uvec3> triangles = welded_triangles(primitive, normals);
    struct Fan {
        vec3 first_face{0};
        float spread = 0;  // Of the faces.
        float bend = 90;   // From the normal to the nearest face.
    };
    std::vector<Fan> fans(normals.size());
    DisjointSets parts(normals.size());
    for (size_t index = 0; index < triangles.size(); ++index) {
        for (int corner = 0; corner < 3 && faces[index] != vec3(0); ++corner) {
            const uint32_t vertex = triangles[index][corner];
            Fan& fan = fans[vertex];
            if (fan.first_face == vec3(0)) fan.first_face = faces[index];
            fan.spread = std::max(fan.spread, angle_between_lines(fan.first_face, faces[index]));
            fan.bend = std::min(fan.bend, angle_between_lines(normals[vertex], faces[index]));
            parts.join(vertex, triangles[index].x);
        }
    }

    struct Votes {
        size_t corners = 0;
        size_t bent = 0;
        size_t flat = 0;
    };
    std::vector<Votes> votes(normals.size());
    for (size_t index = 0; index < triangles.size(); ++index) {
        Votes& part = votes[parts.find(triangles[index].x)];
        for (int corner = 0; corner < 3; ++corner) {
            const uint32_t vertex = triangles[index][corner];
            const Fan& fan = fans[vertex];
            if (normals[vertex] == vec3(0)) continue;
            ++part.corners;
            part.bent += leans[index] && fan.bend > fan.spread + least_bend_past_faces ? 1 : 0;
            part.flat += fan.spread < flat_spread ? 1 : 0;
        }
    }
    const auto is_bent = [](const Votes& part) { return 2 * part.bent > part.corners; };
    // In a crown whose normals point outwards, some cards happen to face the same way, or the opposite way.
    size_t bent_corners = 0;
    for (const Votes& part : votes) bent_corners += is_bent(part) ? part.corners : 0;
    const bool is_foliage = 2 * bent_corners > 3 * triangles.size();
    for (size_t index = 0; index < triangles.size(); ++index) {
        const Votes& part = votes[parts.find(triangles[index].x)];
        if (is_bent(part) || (is_foliage && part.corners > 0 && part.flat == part.corners))
            flags[index] |= bent_normals;
    }
}

/// Flags exact copies, and one side of a sheet that is modelled twice, whose quads may be cut along other diagonals.
void flag_repeated_faces(const Primitive& primitive, std::span<const vec3> faces, std::vector<uint8_t>& flags) {
    const std::vector<uvec3> triangles = welded_triangles(primitive, primitive.mesh.uvs);
    const vec3 kept_side(0.5773F, 0.7071F, 0.4083F);        // Any direction that no modeller would choose.
    std::vector<std::pair<uint32_t, uint32_t>> kept_faces;  // A vertex, and a triangle round it.
    std::set<std::array<uint32_t, 3>> seen;
    for (uint32_t index = 0; index < triangles.size(); ++index) {
        std::array corners{triangles[index].x, triangles[index].y, triangles[index].z};
        std::rotate(corners.begin(), std::ranges::min_element(corners), corners.end());
        if (!seen.insert(corners).second) flags[index] |= repeated_face;
        if (glm::dot(faces[index], kept_side) <= 0) continue;
        for (const uint32_t vertex : corners) kept_faces.emplace_back(vertex, index);
    }
    std::ranges::sort(kept_faces);
    for (size_t index = 0; index < triangles.size(); ++index) {
        const auto has_opposite_face = [&](uint32_t vertex) {
            constexpr float opposite_cosine = -0.9999F;
            constexpr size_t most_faces = 64;  // Bounds the work at the hub of a huge fan.
            const std::span rest(std::ranges::lower_bound(kept_faces, std::pair(vertex, 0U)), kept_faces.end());
            return std::ranges::any_of(rest.first(std::min(rest.size(), most_faces)), [&](const auto& kept) {
                return kept.first == vertex && glm::dot(faces[kept.second], faces[index]) < opposite_cosine;
            });
        };
        const uvec3& corners = triangles[index];
        if (glm::dot(faces[index], kept_side) < 0 && has_opposite_face(corners.x) && has_opposite_face(corners.y) &&
            has_opposite_face(corners.z))
            flags[index] |= repeated_face;
    }
}

}  // namespace

std::vector<uint8_t> find_face_flags(const Primitive& primitive, const Material& material) {
    const std::vector<vec3> faces = face_normals_of(primitive);
    std::vector<uint8_t> flags(faces.size());
    flag_bent_normals(primitive, faces, flags);
    if (material.is_blended() && primitive.targets.empty()) flag_repeated_faces(primitive, faces, flags);
    return flags;
}

}  // namespace gnomon
