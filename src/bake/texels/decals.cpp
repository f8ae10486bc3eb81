#include "bake/texels/decals.h"

#include "trace/sampling.h"

namespace gnomon::bake {
namespace {

constexpr float highest_decal = 0.2F;  // In texels. A higher sheet has a shadow that the mask can show.

struct Covered {
    int32_t texel;
    float height;
};

/// Adds the texels that lie just behind a point and face the same way.
void look_behind(const TexelGrid& grid, const SurfacePoint& point, float clearance, float density,
                 std::vector<Covered>& found) {
    constexpr int most_layers = 4;
    constexpr float parallel_cosine = 0.95F;
    const float reach = highest_decal / density;
    float depth = 2 * clearance;
    for (int layer = 0; layer < most_layers && depth < reach; ++layer) {
        const Ray ray{point.position - depth * point.face_normal, -point.face_normal, reach - depth};
        const Hit hit = grid.geometry().rays().closest_hit(ray, RayKind::any_caster);
        if (!hit) return;
        depth += hit.distance + clearance;
        const vec3& normal = grid.geometry().normal(grid.geometry().triangle_of(hit));
        const int32_t cell = glm::dot(normal, point.face_normal) > parallel_cosine ? grid.atlas.cell_at(hit) : -1;
        if (cell >= 0 && grid.texels.at_cell[cell] >= 0) found.push_back({grid.texels.at_cell[cell], depth});
    }
}

/// Nothing, unless nearly all of the chart lies on something. A wall that a cupboard touches is no decal.
std::vector<Covered> covered_by(const TexelGrid& grid, size_t chart) {
    const size_t first = grid.texels.first_of_chart[chart], count = grid.texels.first_of_chart[chart + 1] - first;
    const float density = grid.atlas.charts[chart].density;
    TexelShape shape(grid);
    std::vector<Covered> found;
    const auto look = [&](const TrianglePoint& where) {
        const auto [a, b, c] = grid.geometry().corners(where.triangle);
        const size_t before = found.size();
        if (casts_shadow(grid.geometry().mesh(where.triangle), grid.geometry().index_in_mesh(where.triangle)))
            look_behind(grid, shape.point(where), ray_clearance(a, b, c), density, found);
        return found.size() > before;
    };
    const size_t trials = std::min<size_t>(count, 8);
    for (size_t trial = 0, misses = 0; trial < trials; ++trial) {
        shape.clip_to(grid.texels[first + (2 * trial + 1) * count / (2 * trials)]);
        if (!look(shape.middle()) && ++misses > trials / 4) return {};
    }
    if (found.empty()) return {};

    const float finer = grid.chart_of(grid.texels[found.front().texel]).density / density;
    const auto samples = static_cast<uint32_t>(std::clamp(finer * finer, 1.0F, 64.0F));
    for (size_t index = first; index < first + count; ++index) {
        shape.clip_to(grid.texels[index]);
        look(shape.middle());
        for (uint32_t sample = 1; sample < samples; ++sample) look(shape.sample(r2_point(sample, 0)));
    }
    return found;
}

}  // namespace

void find_decals(TexelGrid& grid, const ProgressScope& scope) {
    std::vector<std::vector<Covered>> by_chart(grid.atlas.charts.size());
    scope.for_each(by_chart.size(), [&](size_t chart) {
        if (!grid.atlas.charts[chart].back) by_chart[chart] = covered_by(grid, chart);
    });
    for (const std::vector<Covered>& some : by_chart) {
        for (const auto& [texel, height] : some) {
            for (int side = 0; side < 9; ++side) {
                const int32_t other = grid.neighbour(grid.texels[texel], ivec2(side % 3, side / 3) - 1);
                if (other < 0) continue;
                float& known = grid.texels.list[other].decal_height;
                known = std::max(known, height);
            }
        }
    }
}

}  // namespace gnomon::bake
