#include "bake/texels/seams.h"

#include <numeric>
#include <tuple>

#include "trace/sampling.h"

namespace gnomon::bake {
namespace {

constexpr float points_per_texel = 2;

struct Edge {
    std::array<float, 4> ends;  // In the chart, the lesser end first.
    uint32_t triangle;
    int corner;
};

/// The edges that only one of the chart's triangles has.
std::vector<Edge> outline_of(const Atlas& atlas, const FlatChart& chart) {
    std::vector<Edge> edges;
    for (const uint32_t triangle : chart.triangles) {
        const FlatTriangle& corners = atlas.face(triangle, chart.back).corners;
        for (int corner = 0; corner < 3; ++corner) {
            const vec2& a = corners[corner];
            const vec2& b = corners[(corner + 1) % 3];
            edges.push_back(
                {std::min(std::array{a.x, a.y, b.x, b.y}, std::array{b.x, b.y, a.x, a.y}), triangle, corner});
        }
    }
    std::ranges::sort(edges, {}, &Edge::ends);
    std::vector<Edge> outline;
    for (size_t index = 0; index < edges.size(); ++index) {
        const bool shared = (index > 0 && edges[index - 1].ends == edges[index].ends) ||
                            (index + 1 < edges.size() && edges[index + 1].ends == edges[index].ends);
        if (!shared) outline.push_back(edges[index]);
    }
    return outline;
}

struct SeamFinder {
    const Surfaces& surfaces;
    std::vector<Seams::Side>& found;

    const Texel* open_texel(const Face& face, const vec2& place) const {
        const int32_t index = surfaces.texels.at_cell[surfaces.atlas.cell(face, ivec2(place))];
        return index >= 0 && surfaces.texels[index].exposure == Exposure::open ? &surfaces.texels[index] : nullptr;
    }

    Seams::Side side(const Face& face, const vec2& place) const {
        const ivec2 first(place - chart_start);
        const vec2 fraction = place - chart_start - vec2(first);
        // So close to a centre the outermost cell has no weight worth reading, and may be another chart's.
        const vec2 snapped =
            glm::mix(fraction, glm::round(fraction), glm::greaterThan(glm::abs(fraction - 0.5F), vec2(0.48F)));
        return {static_cast<uint32_t>(face.chart), surfaces.atlas.cell(face, first), snapped};
    }

    /// Each seam is found from one side only: the denser one.
    bool leads(const Face& own, const Face& other) const {
        const std::vector<FlatChart>& charts = surfaces.atlas.charts;
        return other.chart >= 0 && !charts[other.chart].temporary &&
               std::tie(charts[own.chart].density, own.chart) > std::tie(charts[other.chart].density, other.chart);
    }

    void try_point(const FlatChart& chart, uint32_t triangle, const vec2& barycentric, const vec3& step) const {
        const Geometry& geometry = surfaces.geometry();
        const SurfacePoint point = geometry.point(triangle, barycentric, chart.back);
        const float height = 3 * glm::length(step);
        const Hit hit = geometry.rays().closest_hit(
            {point.position + step + height * point.face_normal, -point.face_normal, 2 * height}, RayKind::camera);
        const Face& own = surfaces.atlas.face(triangle, chart.back);
        if (!hit || !leads(own, surfaces.atlas.face(hit))) return;
        if (glm::dot(geometry.point(hit).normal, point.normal) < 0.97F) return;

        const Face& other = surfaces.atlas.face(hit);
        const vec2 own_place = glm::max(point_in(own.corners, barycentric), chart_start);
        const vec2 other_place = glm::max(point_in(other.corners, hit.barycentric), chart_start);
        const Texel* first = open_texel(own, own_place);
        const Texel* second = open_texel(other, other_place);
        if (first == nullptr || second == nullptr) return;
        if (geometry.wall_between(first->position, second->position, point.face_normal)) return;
        found.push_back(side(own, own_place));
        found.push_back(side(other, other_place));
    }

    void walk_edge(const FlatChart& chart, const Edge& edge) const {
        constexpr std::array<vec2, 3> barycentrics{vec2(0, 0), vec2(1, 0), vec2(0, 1)};
        const Corners corners = surfaces.geometry().corners(edge.triangle);
        const int next = (edge.corner + 1) % 3;
        const vec3 along = corners[next] - corners[edge.corner];
        const float length = glm::length(along);
        const float points = length * chart.density * points_per_texel;
        const float width = std::max(0.01F / chart.density, 2 * ray_clearance(corners[0], corners[1], corners[2]));
        const vec3 step = glm::cross(along, surfaces.geometry().normal(edge.triangle)) * (width / length);
        const float phase = unit_float(mix_bits(3 * edge.triangle + edge.corner));
        for (int index = 0; static_cast<float>(index) + phase < points; ++index) {
            const float share = (static_cast<float>(index) + phase) / points;
            try_point(chart, edge.triangle, glm::mix(barycentrics[edge.corner], barycentrics[next], share), step);
        }
    }
};

}  // namespace

Seams find_seams(const Surfaces& surfaces, const Stage& stage) {
    const std::vector<FlatChart>& charts = surfaces.atlas.charts;
    std::vector<std::vector<Seams::Side>> found(charts.size());
    stage.for_each(charts.size(), [&](size_t index) {
        if (charts[index].temporary) return;
        const SeamFinder finder{surfaces, found[index]};
        for (const Edge& edge : outline_of(surfaces.atlas, charts[index])) finder.walk_edge(charts[index], edge);
    });
    Seams seams;
    for (const std::vector<Seams::Side>& some : found) seams.sides.insert(seams.sides.end(), some.begin(), some.end());
    seams.first_of_chart.resize(charts.size() + 1);
    for (const Seams::Side& side : seams.sides) ++seams.first_of_chart[side.chart];
    std::partial_sum(seams.first_of_chart.begin(), seams.first_of_chart.end(), seams.first_of_chart.begin());
    seams.by_chart.resize(seams.sides.size());
    for (uint32_t side = 0; side < seams.sides.size(); ++side) {
        seams.by_chart[--seams.first_of_chart[seams.sides[side].chart]] = side;
    }
    return seams;
}

}  // namespace gnomon::bake
