#include "bake/texels/texels.h"

#include <utility>

#include "core/image.h"

namespace gnomon::bake {
namespace {

/// A triangle clipped to a texel. Each corner holds its offset from the texel's centre in xy, and its barycentric
/// coordinates in zw.
struct Polygon {
    std::array<vec4, 10> corners;  // Four clips leave seven at most; the rest is room for rounding errors.
    int count = 0;

    /// Keeps the part where `sign` times the coordinate is at most a half.
    void clip(int axis, float sign) {
        const auto excess = [=](const vec4& corner) { return sign * corner[axis] - 0.5F; };
        if (std::none_of(corners.begin(), corners.begin() + count, [&](const vec4& at) { return excess(at) > 0; }))
            return;
        const Polygon whole = *this;
        count = 0;
        for (int index = 0; index < whole.count && count + 2 <= std::ssize(corners); ++index) {
            const vec4& from = whole.corners[index];
            const vec4& to = whole.corners[index + 1 < whole.count ? index + 1 : 0];
            if (excess(from) <= 0) corners[count++] = from;
            if ((excess(from) <= 0) != (excess(to) <= 0)) {
                corners[count++] = from + (to - from) * (excess(from) / (excess(from) - excess(to)));
            }
        }
    }
};

/// The fast path, for a texel that lies wholly inside the triangle, as most do.
bool take_whole_square(const FlatTriangle& triangle, const vec2& centre, Polygon& square) {
    const glm::mat2 edges(triangle[1] - triangle[0], triangle[2] - triangle[0]);
    if (std::abs(glm::determinant(edges)) < 1) return false;
    const glm::mat2 to_barycentric = glm::inverse(edges);
    for (const vec2& corner : {vec2(-0.5F, -0.5F), vec2(0.5F, -0.5F), vec2(0.5F, 0.5F), vec2(-0.5F, 0.5F)}) {
        const vec2 barycentric = to_barycentric * (centre + corner - triangle[0]);
        if (barycentric.x < 0 || barycentric.y < 0 || barycentric.x + barycentric.y > 1) return false;
        square.corners[square.count++] = {corner, barycentric};
    }
    return true;
}

Polygon clip_to_texel(const FlatTriangle& triangle, const vec2& centre) {
    Polygon polygon;
    if (take_whole_square(triangle, centre, polygon)) return polygon;
    polygon.corners[0] = {triangle[0] - centre, 0, 0};
    polygon.corners[1] = {triangle[1] - centre, 1, 0};
    polygon.corners[2] = {triangle[2] - centre, 0, 1};
    polygon.count = 3;
    const Polygon whole = polygon;
    for (int side = 0; side < 4; ++side) polygon.clip(side / 2, side % 2 == 0 ? 1 : -1);
    return polygon.count >= 3 ? polygon : whole;  // Rounding can lose a sliver.
}

/// Lists a chart's covered texels in tiles of 4 x 4, so that each group of 16 is compact.
void list_chart(const Atlas& atlas, uint32_t chart_index, Texels& texels) {
    constexpr int tile = 4;
    const FlatChart& chart = atlas.charts[chart_index];
    const auto for_each_cover = [&](const auto& visit) {
        for (const uint32_t triangle : chart.triangles) {
            for_each_texel(atlas.face(triangle, chart.back).corners, coverage_radius, chart.size,
                           [&](int x, int y) { visit(x, y, triangle); });
        }
    };
    Image<uint32_t> slots(chart.size);  // First a count, then the next free place in the chart's list.
    for_each_cover([&](int x, int y, uint32_t /*triangle*/) { ++slots.at(x, y); });
    uint32_t index = texels.first_of_chart[chart_index];
    uint32_t listed = 0;
    for (int top = 1; top < chart.size.y; top += tile) {
        for (int left = 1; left < chart.size.x; left += tile) {
            for (int step = 0; step < tile * tile; ++step) {
                const ivec2 coord(left + step % tile, top + step / tile);
                if (coord.x >= chart.size.x || coord.y >= chart.size.y || slots.at(coord.x, coord.y) == 0) continue;
                const uint32_t count = std::exchange(slots.at(coord.x, coord.y), listed);
                const uint32_t cell = atlas.cell(chart, coord);
                texels.list[index] = {.cell = cell,
                                      .chart = chart_index,
                                      .first_triangle = listed,
                                      .triangle_count = count,
                                      .coord = coord};
                texels.at_cell[cell] = static_cast<int32_t>(index++);
                listed += count;
            }
        }
    }
    std::vector<uint32_t>& triangles = texels.triangles[chart_index];
    triangles.resize(listed);
    for_each_cover([&](int x, int y, uint32_t triangle) { triangles[slots.at(x, y)++] = triangle; });
}

/// A chart that is no projection is still flat within each triangle.
struct TriangleMapping {
    dvec3 scene_corner;
    dvec2 chart_corner;
    glm::dmat2x3 scene_edges;
    glm::dmat2 chart_edges;
};

/// Of the texel's triangle that faces most as its sample point does.
TriangleMapping mapping_at(const TexelGrid& grid, const Texel& texel) {
    const auto triangles =
        std::span(grid.texels.triangles[texel.chart]).subspan(texel.first_triangle, texel.triangle_count);
    const uint32_t triangle = std::ranges::max(
        triangles, {}, [&](uint32_t each) { return glm::dot(grid.geometry().normal(each), texel.face_normal); });
    const Corners scene = grid.geometry().corners(triangle);
    const FlatTriangle flat = grid.atlas.face(triangle, false).corners;
    return {scene[0], flat[0], {scene[1] - scene[0], scene[2] - scene[0]}, {flat[1] - flat[0], flat[2] - flat[0]}};
}

}  // namespace

vec3 TexelGrid::scene_offset(const Texel& texel, const vec2& offset) const {
    const FlatChart& chart = chart_of(texel);
    if (!chart.own) return chart.scene_offset(offset, texel.face_normal);
    const TriangleMapping mapping = mapping_at(*this, texel);
    if (glm::determinant(mapping.chart_edges) == 0) return vec3(0);
    const dvec3 displacement = mapping.scene_edges * (glm::inverse(mapping.chart_edges) * dvec2(offset));
    constexpr double max_stretch = 8;  // A triangle that is squeezed more in the UVs would send the offset far away.
    const double longest = max_stretch * glm::length(offset) / chart.density;
    return glm::length(displacement) > longest ? longest * glm::normalize(displacement) : displacement;
}

vec2 TexelGrid::texel_coord(const Texel& texel, const vec3& position) const {
    const FlatChart& chart = chart_of(texel);
    if (!chart.own) return chart.texel_coord(position);
    const TriangleMapping mapping = mapping_at(*this, texel);
    const auto across = glm::transpose(mapping.scene_edges);  // By least squares.
    const dvec2 barycentric =
        glm::inverse(across * mapping.scene_edges) * (across * (dvec3(position) - mapping.scene_corner));
    return glm::clamp(vec2(mapping.chart_corner + mapping.chart_edges * barycentric), vec2(chart.extent.min),
                      vec2(chart.extent.max));
}

float TexelGrid::mean_near(size_t group, std::span<const float> values) const {
    constexpr int tile = 4;  // The side of a group.
    // A small chart has no other groups, but charts are sorted by place.
    vec2 sum(values[group > 0 ? group - 1 : 0] + values[std::min(group + 1, values.size() - 1)], 2);
    const Texel& first = texels[group * Texels::group_size];
    for (int place = 0; place < 5 * 5; ++place) {
        const int32_t other = neighbour(first, tile * (ivec2(place % 5, place / 5) - 2));
        if (other >= 0) sum += vec2(values[other / Texels::group_size], 1);
    }
    return sum.x / sum.y;
}

void TexelGrid::texels_at(std::span<const Hit> hits, std::span<int32_t> indices) const {
    // Three separate loops, so that the cache misses of different rays overlap.
    for (size_t ray = 0; ray < hits.size(); ++ray) indices[ray] = hits[ray] ? atlas.cell_at(hits[ray]) : -1;
    for (size_t ray = 0; ray < hits.size(); ++ray) {
        if (indices[ray] >= 0) indices[ray] = texels.at_cell[indices[ray]];
    }
    for (size_t ray = 0; ray < hits.size(); ++ray) {
        if (indices[ray] >= 0 && texels.two_sided[indices[ray]] != 0) indices[ray] = texel_on_side_of(hits[ray]);
    }
}

int32_t TexelGrid::texel_on_side_of(const Hit& hit) const {
    const Face face = atlas.face(hit);
    const vec2 coord = point_in(face.corners, hit.barycentric);
    const ivec2 nearest(coord);
    const SurfacePoint point = geometry().point(hit);
    const ivec2 aside = ivec2(glm::greaterThan(coord - vec2(nearest), vec2(0.5F))) * 2 - 1;
    for (const ivec2 offset : {ivec2(0), ivec2(aside.x, 0), ivec2(0, aside.y), aside}) {
        const int32_t index = texels.at_cell[atlas.cell(face, nearest + offset)];
        if (index >= 0 && !geometry().wall_between(point.position, texels[index].position, point.face_normal)) {
            return index;
        }
    }
    return -1;
}

void TexelShape::clip_to(const Texel& texel) {
    constexpr float min_area = 1e-12F;  // Keeps a degenerate sliver sampleable.
    texel_ = &texel;
    back_ = grid_.chart_of(texel).back;
    pieces_.clear();
    constexpr size_t usual_pieces = 32;  // Saves reallocations.
    pieces_.reserve(usual_pieces);
    float total = 0;
    float largest = 0;
    const std::span<const uint32_t> triangles = grid_.texels.triangles[texel.chart];
    for (const uint32_t triangle : triangles.subspan(texel.first_triangle, texel.triangle_count)) {
        const Polygon part = clip_to_texel(grid_.atlas.face(triangle, back_).corners, vec2(texel.coord) + 0.5F);
        vec3 moment(0);  // Barycentric coordinates times area, then the area.
        for (int index = 2; index < part.count; ++index) {
            const vec4 &a = part.corners[0], &b = part.corners[index - 1], &c = part.corners[index];
            const float area = std::max(std::abs(cross(vec2(b - a), vec2(c - a))), min_area);
            total += area;
            pieces_.push_back({triangle, {vec2(a.z, a.w), vec2(b.z, b.w), vec2(c.z, c.w)}, total});
            moment += area * vec3(point_in(pieces_.back().barycentrics, vec2(1.0F / 3)), 1);
        }
        if (moment.z > largest) {
            largest = moment.z;
            middle_ = {triangle, vec2(moment) / moment.z};
        }
    }
}

TrianglePoint TexelShape::sample(const vec2& square) const {
    // The second coordinate picks a triangle of the polygon's fan and sweeps across it, which keeps the samples
    // stratified.
    const float area = square.y * pieces_.back().area_so_far;
    const auto piece = std::ranges::upper_bound(pieces_.begin(), pieces_.end() - 1, area, {}, &Piece::area_so_far);
    const float before = piece == pieces_.begin() ? 0 : (piece - 1)->area_so_far;
    constexpr float tiny_area = 1e-30F;  // Avoids a division by zero.
    const float sweep = (area - before) / std::max(piece->area_so_far - before, tiny_area);
    constexpr float lowest = 0.002F;
    constexpr float highest = 0.998F;
    // Points stay off the edges, where a ray could start on either side of a wall.
    const vec2 inset = glm::clamp(vec2(square.x, sweep), lowest, highest);
    return {piece->triangle, point_in(piece->barycentrics, triangle_point(inset))};
}

SurfacePoint TexelShape::unoccluded_point(const vec2& square) const {
    const SurfacePoint sampled = point(sample(square));
    const Geometry& geometry = grid_.geometry();
    const auto is_under_slope = [&] {
        const Ray towards{texel_->position, sampled.position - texel_->position, 1};
        return towards.direction != vec3(0) && geometry.rays().closest_hit(towards, RayKind::solid);
    };
    if ((texel_->crossed_by_wall && geometry.wall_between(texel_->position, sampled.position, texel_->face_normal)) ||
        (texel_->crossed_by_slope && is_under_slope())) {
        return {texel_->position, texel_->face_normal, texel_->normal};
    }
    return sampled;
}

Texels list_texels(const Atlas& atlas, const ProgressScope& scope) {
    Texels texels;
    texels.first_of_chart.push_back(0);
    for (const FlatChart& chart : atlas.charts) {
        texels.first_of_chart.push_back(texels.first_of_chart.back() + chart.covered);
    }
    texels.list.resize(texels.first_of_chart.back());
    texels.two_sided.resize(texels.size());
    texels.triangles.resize(atlas.charts.size());
    texels.at_cell.assign(atlas.pages.texels(), -1);
    scope.for_each(atlas.charts.size(), [&](size_t chart) { list_chart(atlas, chart, texels); });
    return texels;
}

}  // namespace gnomon::bake
