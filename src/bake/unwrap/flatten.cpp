#include "bake/unwrap/flatten.h"

#include "bake/unwrap/own_uvs.h"
#include "core/image.h"
#include "trace/sampling.h"

namespace gnomon::bake {
namespace {

/// Andrew's monotone chain.
std::vector<dvec2> convex_hull(std::vector<dvec2> points) {
    std::ranges::sort(points, {}, [](const dvec2& point) { return std::pair(point.x, point.y); });
    std::vector<dvec2> hull;
    for (int half = 0; half < 2; ++half) {
        const size_t start = hull.size();
        for (const dvec2& point : points) {
            while (hull.size() >= start + 2) {
                const dvec2 last = hull.back() - hull[hull.size() - 2];
                const dvec2 next = point - hull.back();
                if (last.x * next.y > last.y * next.x) break;
                hull.pop_back();
            }
            hull.push_back(point);
        }
        hull.pop_back();
        std::ranges::reverse(points);
    }
    return hull;
}

struct Box {
    dvec2 along{1, 0};
    dvec2 min{infinity};
    dvec2 max{-infinity};

    Box(const std::vector<dvec2>& hull, const dvec2& direction) : along(direction) {
        for (const dvec2& point : hull) {
            const dvec2 turned(glm::dot(point, along), glm::dot(point, across()));
            min = glm::min(min, turned);
            max = glm::max(max, turned);
        }
    }
    dvec2 across() const { return {-along.y, along.x}; }
    dvec2 size() const { return max - min; }
    double area() const { return size().x * size().y; }
};

/// The oriented bounding box of least area, with its long side along x. That box always has a side along an edge of the
/// hull.
Box smallest_box(const std::vector<dvec2>& hull) {
    constexpr double clearly = 0.999;  // A box must win by this margin, so that rounding never breaks a tie.
    Box best(hull, {1, 0});
    constexpr size_t max_edges_tried = 128;  // The search is quadratic, and a rounder hull has no clear winner.
    for (size_t index = 0; index < hull.size(); index += 1 + hull.size() / max_edges_tried) {
        const dvec2 edge = hull[(index + 1) % hull.size()] - hull[index];
        if (edge == dvec2(0)) continue;
        const Box box(hull, glm::normalize(edge));
        if (box.area() < clearly * best.area()) best = box;
    }
    return best.size().x < clearly * best.size().y ? Box(hull, best.across()) : best;
}

/// Scales the chart up by the area that sloping triangles lose in the projection.
double slope_factor(const Geometry& geometry, const Chart& chart) {
    double projected = 0;
    for (const uint32_t triangle : chart.triangles) {
        projected += geometry.area(triangle) * glm::dot(geometry.normal(triangle), chart.normal);
    }
    return projected > 0 ? std::sqrt(chart_area(geometry, chart) / projected) : 1;
}

FlatChart flatten(const Geometry& geometry, const Chart& chart, int page_size) {
    constexpr double thinnest = 0.35;        // A side shorter than this, in texels, covers one texel instead of two.
    constexpr double collapsed = 1.0 / 128;  // The length, in texels, that such a side is given.
    constexpr double tiny_length = 1e-30;    // Avoids a division by zero.
    const dmat3 basis(basis_around(chart.normal));
    const dvec3 first = geometry.corners(chart.triangles.front())[0];
    std::vector<dvec2> points;
    for (const uint32_t triangle : chart.triangles) {
        for (const vec3& corner : geometry.corners(triangle)) points.emplace_back((dvec3(corner) - first) * basis);
    }
    const Box box = smallest_box(convex_hull(std::move(points)));
    const dvec2 wanted = box.size() * (chart.density * slope_factor(geometry, chart));
    // A single triangle is shrunk to fit the page. A larger chart is left one texel too large, which makes the caller
    // split it.
    const double most = page_size - chart_margin + (chart.triangles.size() > 1 ? 1 : 0);

    FlatChart flat{chart, first};
    flat.extent = {{chart_start, chart_start, 0}, {chart_start, chart_start, 0}};
    for (int axis = 0; axis < 2; ++axis) {
        const dvec3 direction = basis * dvec3(axis == 0 ? box.along : box.across(), 0);
        constexpr double round_down_below = 0.3;  // Rounds up more often than down, to keep the density.
        const double steps = wanted[axis] < thinnest ? 0 : std::min(std::ceil(wanted[axis] - round_down_below), most);
        const double length = std::max(steps, collapsed);
        flat.origin += box.min[axis] * direction;
        flat.axes[axis] = direction * (length / std::max(box.size()[axis], tiny_length));
        flat.extent.max[axis] += static_cast<float>(length);
        flat.size[axis] += static_cast<int>(steps);
    }
    return flat;
}

/// Splits a chart in two across its long axis.
std::array<Chart, 2> halve(const Geometry& geometry, const FlatChart& chart) {
    std::vector<std::pair<double, uint32_t>> coords;
    for (const uint32_t triangle : chart.triangles) {
        const dvec3 middle = dvec3(centroid(geometry.corners(triangle))) - chart.origin;
        coords.emplace_back(glm::dot(middle, chart.axes[0]), triangle);
    }
    std::ranges::sort(coords);
    const double middle = (coords.front().first + coords.back().first) / 2;
    std::array<Chart, 2> halves;
    halves.fill({{}, chart.normal, chart.density, chart.back, chart.bounce_only});
    for (const auto& [coord, triangle] : coords) {
        const bool second = coord > middle || triangle == coords.back().second;
        halves[second ? 1 : 0].triangles.push_back(triangle);
    }
    return halves;
}

/// Later stages allocate a chart's whole bounding box, which for a ring or scattered islands is mostly empty.
bool is_large_and_sparse(const Geometry& geometry, const FlatChart& chart) {
    const double box = static_cast<double>(chart.size.x) * chart.size.y;
    constexpr int min_box = 96 * 96;  // In texels. In smaller or narrower boxes the waste costs less than a seam.
    constexpr int min_height = 32;
    constexpr double min_fill = 0.3;
    return chart.triangles.size() > 2 && box > min_box && chart.size.y > min_height &&
           chart_area(geometry, chart) * chart.density * chart.density < min_fill * box;
}

void flatten_into(const Geometry& geometry, const Chart& chart, int page_size, std::vector<FlatChart>& pieces) {
    FlatChart flat = flatten(geometry, chart, page_size);
    if (std::max(flat.size.x, flat.size.y) > page_size || is_large_and_sparse(geometry, flat)) {
        for (const Chart& half : halve(geometry, flat)) flatten_into(geometry, half, page_size, pieces);
    } else {
        pieces.push_back(std::move(flat));
    }
}

}  // namespace

vec2 FlatChart::texel_coord(const vec3& position) const {
    const dvec3 offset = dvec3(position) - origin;
    const vec2 coord(dvec2(glm::dot(offset, axes[0]), glm::dot(offset, axes[1])) + dvec2(extent.min));
    return glm::clamp(coord, vec2(extent.min), vec2(extent.max));
}

FlatTriangle FlatChart::project(const Geometry& geometry, uint32_t triangle) const {
    if (own) {
        FlatTriangle flat = scaled(own_uvs_of(geometry, triangle), own->side);
        for (vec2& point : flat) point -= vec2(own->origin);
        return flat;
    }
    const Corners corners = geometry.corners(triangle);
    return {texel_coord(corners[0]), texel_coord(corners[1]), texel_coord(corners[2])};
}

vec3 FlatChart::scene_offset(const vec2& texels, const vec3& plane_normal) const {
    const vec3 displacement(axes[0] * (texels.x / glm::dot(axes[0], axes[0])) +
                            axes[1] * (texels.y / glm::dot(axes[1], axes[1])));
    const float cosine = glm::dot(normal, plane_normal);
    constexpr float min_cosine = 0.1F;  // A steeper plane would send the offset far away.
    return std::abs(cosine) < min_cosine ? displacement
                                         : displacement - normal * (glm::dot(displacement, plane_normal) / cosine);
}

std::vector<FlatChart> flatten_charts(const Geometry& geometry, const std::vector<Chart>& charts, int page_size,
                                      const ProgressScope& scope) {
    std::vector<std::vector<FlatChart>> pieces(charts.size());
    scope.for_each(charts.size(),
                   [&](size_t index) { flatten_into(geometry, charts[index], page_size, pieces[index]); });
    std::vector<FlatChart> flat;
    flat.reserve(charts.size());
    for (std::vector<FlatChart>& some : pieces) std::ranges::move(some, std::back_inserter(flat));
    return flat;
}

void trace_footprint(const Geometry& geometry, FlatChart& chart) {
    constexpr uint8_t read = 1;
    constexpr uint8_t covered = 2;
    Image<uint8_t> marks(chart.size);
    for (const uint32_t triangle : chart.triangles) {
        const FlatTriangle flat = chart.project(geometry, triangle);
        for_each_texel(flat, filter_radius, chart.size, [&](int x, int y) { marks.at(x, y) |= read; });
        for_each_texel(flat, coverage_radius, chart.size, [&](int x, int y) { marks.at(x, y) |= covered; });
    }
    for (int y = 0; y < marks.height; ++y) {
        for (int x = 0; x < marks.width; ++x) {
            if (marks.at(x, y) == 0) continue;
            if (x == 0 || marks.at(x - 1, y) == 0) chart.footprint.push_back({y, x, x});
            chart.footprint.back().last = x;
            if ((marks.at(x, y) & covered) != 0) ++chart.covered;
        }
    }
}

}  // namespace gnomon::bake
