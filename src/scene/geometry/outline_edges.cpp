#include "scene/geometry/outline_edges.h"

#include <algorithm>
#include <numeric>
#include <optional>

#include "core/disjoint_sets.h"

namespace gnomon {
namespace {

/// Lists of values, one for each vertex.
template <typename Value>
class ByVertex {
public:
    /// `list` is called twice, with a function that takes a vertex and a value.
    template <typename List>
    ByVertex(size_t vertices, const List& list) : starts_(vertices + 1) {
        list([&](uint32_t vertex, const Value&) { ++starts_[vertex]; });
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        values_.resize(starts_.back());
        list([&](uint32_t vertex, const Value& value) { values_[--starts_[vertex]] = value; });
    }

    std::span<Value> at(uint32_t vertex) {
        return std::span(values_).subspan(starts_[vertex], starts_[vertex + 1] - starts_[vertex]);
    }

private:
    std::vector<uint32_t> starts_;
    std::vector<Value> values_;
};

struct Crease {
    uvec2 ends;
    vec3 direction;
    std::array<vec3, 2> into_faces;  // Of unit length.
    uvec2 triangles;                 // Those faces.
};

/// A triangle, as seen from the first end of one of its edges.
struct EdgeFace {
    uint32_t other_end, third_corner, triangle;
};

std::optional<Crease> crease_of(std::span<const vec3> points, uint32_t from, std::span<const EdgeFace> faces) {
    constexpr float sharp = -0.77F, gentle = -0.985F;  // The cosines between faces that turn by 40 and 10 degrees.
    constexpr float narrow = 8;                        // A facet of a rod or a bevel is this much longer than wide.
    const vec3 edge = points[faces[0].other_end] - points[from];
    const float length = glm::length(edge);
    const vec3 direction = edge / length;
    float narrowest = infinity;
    const auto into = [&](const EdgeFace& face) {
        const vec3 side = points[face.third_corner] - points[from];
        const vec3 across = side - direction * glm::dot(side, direction);
        const float width = glm::length(across);
        narrowest = std::min(narrowest, width);
        return across / width;
    };
    EdgeFace first = faces.front(), second = faces.back();
    if (faces.size() > 2) {
        const auto farthest_from = [&](const vec3& other) {
            return std::ranges::min(faces, {}, [&](const EdgeFace& face) { return glm::dot(into(face), other); });
        };
        second = farthest_from(into(first));
        first = farthest_from(into(second));
        constexpr float tolerance = 0.99F;
        const vec3 middle = into(first) + into(second);
        if (glm::dot(into(farthest_from(middle)), middle) < tolerance * glm::dot(into(first), middle)) return {};
    }
    const std::array into_faces{into(first), into(second)};
    if (glm::dot(into_faces[0], into_faces[1]) > (length > narrow * narrowest ? gentle : sharp))
        return Crease{{from, first.other_end}, direction, into_faces, {first.triangle, second.triangle}};
    return {};
}

/// Whether it ends a surface. A chamfer does not.
bool is_corner(const Crease& crease) {
    constexpr float chamfer = -0.6F;
    return glm::dot(crease.into_faces[0], crease.into_faces[1]) > chamfer;
}

/// Also joins the triangles into `surfaces`.
std::vector<Crease> creases_of(std::span<const vec3> points, std::span<const uvec3> triangles, DisjointSets& surfaces) {
    ByVertex<EdgeFace> faces(points.size(), [&](const auto& add) {
        for (uint32_t index = 0; index < triangles.size(); ++index) {
            const uvec3& corners = triangles[index];
            for (int i = 0; i < 3; ++i) {
                const auto [low, high] = std::minmax(corners[i], corners[(i + 1) % 3]);
                add(low, EdgeFace{high, corners[(i + 2) % 3], index});
            }
        }
    });
    std::vector<Crease> creases;
    for (uint32_t vertex = 0; vertex < points.size(); ++vertex) {
        const std::span<EdgeFace> list = faces.at(vertex);
        std::ranges::sort(list, {},
                          [](const EdgeFace& face) { return uint64_t{face.other_end} << 32 | face.triangle; });
        for (size_t begin = 0, end = 0; begin < list.size(); begin = end) {
            while (end < list.size() && list[end].other_end == list[begin].other_end) ++end;
            const std::optional<Crease> crease = crease_of(points, vertex, list.subspan(begin, end - begin));
            if (crease) creases.push_back(*crease);
            if (crease && is_corner(*crease)) continue;
            for (size_t i = begin + 1; i < end; ++i) surfaces.join(list[i].triangle, list[begin].triangle);
        }
    }
    return creases;
}

/// For each triangle, of its surface: the side of a square, or twice the width of a strip.
std::vector<float> surface_breadths(std::span<const vec3> points, std::span<const uvec3> triangles,
                                    std::span<const Crease> creases, DisjointSets& surfaces) {
    std::vector<float> areas(triangles.size()), borders(triangles.size()), breadths(triangles.size());
    for (uint32_t index = 0; index < triangles.size(); ++index) {
        const uvec3& corners = triangles[index];
        const vec3& first = points[corners.x];
        areas[surfaces.find(index)] +=
            glm::length(glm::cross(points[corners.y] - first, points[corners.z] - first)) / 2;
    }
    for (const Crease& crease : creases) {
        if (!is_corner(crease)) continue;
        const float length = glm::distance(points[crease.ends.x], points[crease.ends.y]);
        borders[surfaces.find(crease.triangles.x)] += length;
        if (crease.triangles.y != crease.triangles.x) borders[surfaces.find(crease.triangles.y)] += length;
    }
    for (uint32_t index = 0; index < triangles.size(); ++index) {
        const uint32_t surface = surfaces.find(index);
        breadths[index] = std::min(std::sqrt(areas[surface]), 4 * areas[surface] / borders[surface]);
    }
    return breadths;
}

bool is_in_line(const Crease& first, const Crease& second) {
    constexpr float straight = 1e-3F, alike = 0.02F;  // Radians.
    const auto middle = [](const Crease& crease) { return crease.into_faces[0] + crease.into_faces[1]; };
    return glm::length(glm::cross(first.direction, second.direction)) < straight &&
           glm::distance(middle(first), middle(second)) < alike;
}

}  // namespace

std::vector<OutlineEdge> outline_edges(std::span<const vec3> points, std::span<const uvec3> triangles) {
    constexpr size_t most_tried = 16;  // At the hub of a fan.
    DisjointSets surfaces(triangles.size());
    const std::vector<Crease> creases = creases_of(points, triangles, surfaces);
    const std::vector<float> breadths = surface_breadths(points, triangles, creases, surfaces);
    ByVertex<uint32_t> meeting(points.size(), [&](const auto& add) {
        for (uint32_t index = 0; index < creases.size(); ++index) {
            for (const uint32_t end : {creases[index].ends.x, creases[index].ends.y}) add(end, index);
        }
    });
    std::vector<bool> is_taken(creases.size());
    std::vector<vec3> passed;
    const auto follow = [&](const Crease& start, uint32_t vertex) {
        for (size_t i = 0; i < std::min(meeting.at(vertex).size(), most_tried);) {
            const uint32_t next = meeting.at(vertex)[i++];
            if (is_taken[next] || !is_in_line(start, creases[next])) continue;
            is_taken[next] = true;
            passed.push_back(points[vertex]);
            vertex ^= creases[next].ends.x ^ creases[next].ends.y;
            i = 0;
        }
        return points[vertex];
    };
    std::vector<OutlineEdge> edges;
    for (size_t index = 0; index < creases.size(); ++index) {
        if (is_taken[index]) continue;
        is_taken[index] = true;
        passed.clear();
        const Crease& start = creases[index];
        OutlineEdge edge{follow(start, start.ends.x), follow(start, start.ends.y), start.into_faces};
        for (int i = 0; i < 2; ++i) edge.into_faces[i] *= breadths[start.triangles[i]];
        const vec3 direction = glm::normalize(edge.to - edge.from);
        for (const vec3& point : passed)
            edge.bow = std::max(edge.bow, glm::length(glm::cross(point - edge.from, direction)));
        edges.push_back(edge);
    }
    std::ranges::stable_sort(edges, std::greater(), [](const OutlineEdge& edge) {
        const auto& [first, second] = edge.into_faces;
        return std::max(glm::dot(first, first), glm::dot(second, second));
    });
    return edges;
}

}  // namespace gnomon
