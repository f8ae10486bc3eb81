#include "bake/texels/find_thin_walls.h"

#include "bake/texels/sample_points.h"

namespace gnomon::bake {
namespace {

/// The outer face of a wall that stands between a texel and the open surface a few texels to one side of it.
Hit outer_face(const TexelGrid& grid, const Texel& texel, const ivec2& side) {
    constexpr int farthest = 4;  // In texels. Across a thicker wall, the filters of its two sides share no texel.
    const int32_t next = grid.neighbour(texel, side);
    if (next < 0 || !(texel.crossed_by_wall || grid.texels[next].crossed_by_wall)) return {};
    for (int distance = farthest; distance > 0; --distance) {
        const int32_t other = grid.neighbour(texel, distance * side);
        if (other < 0 || grid.texels[other].validity != Validity::valid) continue;
        const Hit hit = grid.geometry().wall_between(grid.texels[other].position, texel.position, texel.face_normal);
        return is_inside(grid.atlas, hit) ? Hit{} : hit;
    }
    return {};
}

/// A closed box whose faces point outwards is taken for a solid. But if it has room for a person and shows its backs,
/// it may be looked at from inside. This is its outer face, if it stands to one side of a texel.
Hit face_of_closed_room(const TexelGrid& grid, const Texel& texel, const ivec2& side) {
    constexpr float room_size = 1.8F;  // Metres.
    const int32_t inner = texel.crossed_by_wall ? grid.neighbour(texel, 2 * side) : -1;
    if (inner < 0 || grid.texels[inner].validity == Validity::valid) return {};
    const Geometry& geometry = grid.geometry();
    const vec3& within = grid.texels[inner].position;
    const Hit hit = geometry.wall_between(texel.position, within, texel.face_normal);
    if (!hit || hit.back || !geometry.material(hit).double_sided) return {};
    for (const vec3& direction : {texel.face_normal, -geometry.normal(geometry.triangle_of(hit))}) {
        if (geometry.rays().closest_hit({within, direction, room_size}, RayKind::solid)) return {};
    }
    return hit;
}

/// Extends the wall in the hit's plane to the texel, or starts a new one.
void add_to_walls(const TexelGrid& grid, const Texel& texel, const Hit& hit, std::vector<ThinWall>& walls) {
    constexpr float parallel_cosine = 0.9999F;
    constexpr float same_plane = 0.01F;  // In texels.
    const FlatChart& chart = grid.chart_of(texel);
    const uint32_t triangle = grid.geometry().triangle_of(hit);
    const vec3 inwards = grid.geometry().normal(triangle) * (hit.back ? 1.0F : -1.0F);
    const vec3 point = interpolate(grid.geometry().mesh(triangle).positions,
                                   grid.geometry().mesh(triangle).triangles[hit.triangle], hit.barycentric);
    auto wall = std::ranges::find_if(walls, [&](const ThinWall& known) {
        return glm::dot(known.inwards, inwards) > parallel_cosine &&
               std::abs(glm::dot(point - known.point, inwards)) * chart.density < same_plane;
    });
    if (wall == walls.end()) {
        const vec3 along = glm::cross(chart.normal, inwards);
        if (along == vec3(0)) return;
        wall = walls.insert(wall, {texel.chart, point, inwards, glm::normalize(along)});
    }
    const float position = glm::dot(point - wall->point, wall->along);
    wall->start = std::min(wall->start, position);
    wall->end = std::max(wall->end, position);
    wall->depth = std::max(wall->depth, glm::dot(texel.position - wall->point, wall->inwards));
    ++wall->texels;
}

std::vector<ThinWall> walls_on_chart(const TexelGrid& grid, size_t chart) {
    constexpr int min_texels = 8;
    std::vector<ThinWall> walls;
    for (size_t index = grid.texels.first_of_chart[chart]; index < grid.texels.first_of_chart[chart + 1]; ++index) {
        const Texel& texel = grid.texels[index];
        if (!is_beside_a_wall(grid, texel)) continue;
        std::array<Hit, four_sides.size()> hits;
        for (const ivec2& side : four_sides) {
            if (const Hit hit = face_of_closed_room(grid, texel, side))
                add_to_walls(grid, grid.texels[grid.neighbour(texel, 2 * side)], hit, walls);
        }
        std::ranges::transform(four_sides, hits.begin(),
                               [&](const ivec2& side) { return outer_face(grid, texel, side); });
        if (std::ranges::none_of(hits, [](const Hit& hit) { return static_cast<bool>(hit); }) ||
            !is_indoors(grid, texel))
            continue;
        for (const Hit& hit : hits) {
            if (hit) add_to_walls(grid, texel, hit, walls);
        }
    }
    const FlatChart& flat = grid.atlas.charts[chart];
    for (ThinWall& wall : walls)
        wall.is_short = wall.texels < min_texels || (wall.end - wall.start) * flat.density < min_texels;
    // A short one with a room on both sides is a post or a table's leg, and is not worth the seams.
    const vec3 up = flat.back ? -flat.normal : flat.normal;
    std::erase_if(walls, [&](const ThinWall& wall) {
        const vec3 outside = wall.point + (0.1F * up - 0.5F * wall.inwards) / flat.density;
        return wall.is_short && grid.geometry().open_share(outside, up) < outdoor_share;
    });
    return walls;
}

bool is_curved(const Geometry& geometry, const Chart& chart) {
    constexpr float flat_cosine = 0.9999F;
    return std::ranges::any_of(chart.triangles, [&](uint32_t triangle) {
        return glm::dot(geometry.normal(triangle), chart.normal) < flat_cosine;
    });
}

}  // namespace

std::vector<ThinWall> find_thin_walls(const TexelGrid& grid, const ProgressScope& scope) {
    constexpr size_t max_walls = 1024;  // Each takes a pass over its chart's triangles. The longest are kept.
    std::vector<std::vector<ThinWall>> by_chart(grid.atlas.charts.size());
    const Geometry& geometry = grid.geometry();
    const Scene& scene = geometry.scene();
    std::vector<int> copies(scene.meshes.size());
    for (const MeshInstance& instance : scene.static_instances) ++copies[instance.mesh];
    scope.for_each(by_chart.size(), [&](size_t chart) {
        const FlatChart& flat = grid.atlas.charts[chart];
        if (flat.bounce_only || flat.triangles.empty()) return;
        const int mesh = geometry.mesh_index(flat.triangles.front());
        if (uses_own_uvs(scene, mesh)) return;
        by_chart[chart] = walls_on_chart(grid, chart);
        // On a curved surface a short wall is a crevice, such as an eyelid's. Copies that were cut there could not
        // share their mesh in an export.
        if (copies[scene.static_instances[mesh].mesh] > 1 && is_curved(geometry, flat))
            std::erase_if(by_chart[chart], [](const ThinWall& wall) { return wall.is_short; });
    });
    std::vector<ThinWall> walls;
    for (const std::vector<ThinWall>& some : by_chart) walls.insert(walls.end(), some.begin(), some.end());
    std::ranges::stable_sort(walls, std::greater(), &ThinWall::texels);
    walls.resize(std::min(walls.size(), max_walls));
    return walls;
}

}  // namespace gnomon::bake
