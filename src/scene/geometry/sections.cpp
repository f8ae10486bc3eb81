#include "scene/geometry/sections.h"

#include <algorithm>
#include <array>

namespace gnomon {
namespace {

/// A SectionPlane, seen from the scene's space or a mesh's.
class PlaneTest {
public:
    PlaneTest(const SectionPlane& plane, const dmat4& into_space, const dmat4& out_of_space) {
        const dmat3 in(into_space), out = glm::transpose(dmat3(out_of_space));
        const dvec3 offset = dvec3(out_of_space[3]) - plane.origin, normal = glm::cross(plane.along, plane.up);
        rows_ = {dvec4(out * plane.along, glm::dot(offset, plane.along)),
                 dvec4(out * plane.up, glm::dot(offset, plane.up)), dvec4(out * normal, glm::dot(offset, normal))};
        const dvec2 middle = (plane.low + plane.high) / 2.0, half = (plane.high - plane.low) / 2.0;
        const dvec3 centre = in * (middle.x * plane.along + middle.y * plane.up - offset);
        const dvec3 reach = glm::abs(in * plane.along) * half.x + glm::abs(in * plane.up) * half.y;
        bounds_ = {centre - reach, centre + reach};  // Not numbers if a scale is zero, and then they exclude nothing.
        middle_ = dvec3(middle, 0);
        half_ = dvec3(half, 0);
    }

    bool touches(const Bounds& box) const {
        const vec3 apart = glm::max(box.min - bounds_.max, bounds_.min - box.max);
        if (std::max({apart.x, apart.y, apart.z}) > 0) return false;
        const dvec3 centre = (dvec3(box.min) + dvec3(box.max)) / 2.0, half = dvec3(box.max) - centre;
        const auto is_apart = [&](int axis) {
            return std::abs(coordinate(centre, axis) - middle_[axis]) >
                   glm::dot(glm::abs(dvec3(rows_[axis])), half) + half_[axis];
        };
        return !is_apart(2) && !is_apart(1);
    }

    /// The third is the height over the plane.
    double coordinate(const dvec3& point, int axis) const {
        return glm::dot(dvec3(rows_[axis]), point) + rows_[axis].w;
    }

private:
    std::array<dvec4, 3> rows_;
    dvec3 middle_, half_;
    Bounds bounds_;
};

void add_section_line(const SectionPlane& plane, const PlaneTest& test, const std::array<dvec3, 3>& corners,
                      std::vector<SectionLine>& lines) {
    const dvec3 heights(test.coordinate(corners[0], 2), test.coordinate(corners[1], 2), test.coordinate(corners[2], 2));
    std::array<dvec2, 3> ends{};
    int count = 0;
    for (int from = 2, to = 0; to < 3; from = to++) {
        if ((heights[from] < 0) == (heights[to] < 0)) continue;
        const dvec3 end = glm::mix(corners[from], corners[to], heights[from] / (heights[from] - heights[to]));
        ends[count++] = {test.coordinate(end, 0), test.coordinate(end, 1)};
    }
    if (count == 0) return;
    const SectionLine line{ends[0], ends[1]};
    const dvec2 extent = line.extent_between(plane.low.y, plane.high.y);
    if (extent.x <= plane.high.x && extent.y >= plane.low.x) lines.push_back(line);
}

}  // namespace

SectionMesh::SectionMesh(std::vector<vec3> positions, std::vector<uvec3> corners)
    : points(std::move(positions)), triangles(std::move(corners)) {
    std::vector<Bounds> boxes(triangles.size());
    for (size_t index = 0; index < boxes.size(); ++index) {
        for (int i = 0; i < 3; ++i) boxes[index].add(points[triangles[index][i]]);
    }
    tree = BoxTree(boxes);
}

dvec2 SectionLine::extent_between(double low, double high) const {
    if (std::max(from.y, to.y) < low || std::min(from.y, to.y) > high) return {infinity, -infinity};
    const auto clipped = [&](const dvec2& end) {
        const double y = std::clamp(end.y, low, high);
        return y == end.y ? end.x : from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
    };
    const double first = clipped(from), second = clipped(to);
    return {std::min(first, second), std::max(first, second)};
}

Sections::Sections(std::vector<SectionPiece> pieces) : pieces_(std::move(pieces)) {
    std::vector<Bounds> boxes(pieces_.size());
    std::ranges::transform(pieces_, boxes.begin(), &SectionPiece::bounds);
    tree_ = BoxTree(boxes);
    for (const SectionPiece& piece : pieces_) inverses_.push_back(glm::inverse(piece.scene_from_mesh));
}

void Sections::cut(const SectionPlane& plane, std::vector<SectionLine>& lines, int64_t& steps) const {
    lines.clear();
    const PlaneTest in_scene(plane, dmat4(1), dmat4(1));
    const auto touches = [&](const Bounds& box) { return --steps >= 0 && in_scene.touches(box); };
    tree_.search(touches, [&](uint32_t index) {
        if (!touches(pieces_[index].bounds)) return;
        const SectionMesh& mesh = *pieces_[index].mesh;
        const PlaneTest in_mesh(plane, inverses_[index], pieces_[index].scene_from_mesh);
        const auto add = [&](uint32_t triangle) {
            const uvec3& corners = mesh.triangles[triangle];
            add_section_line(plane, in_mesh, {mesh.points[corners.x], mesh.points[corners.y], mesh.points[corners.z]},
                             lines);
        };
        mesh.tree.search([&](const Bounds& box) { return --steps >= 0 && in_mesh.touches(box); }, add);
    });
}

}  // namespace gnomon
