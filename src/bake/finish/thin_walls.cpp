#include "bake/finish/thin_walls.h"

#include "bake/texels/sample_points.h"
#include "core/image.h"
#include "trace/sampling.h"

namespace gnomon::bake {
namespace {

// In texels: the distance past which each filter gives a row of texels no positive weight that shows.
constexpr float b_spline_reach = 1.75F;
constexpr float catmull_rom_reach = 1.3F;
constexpr int search_radius = 3;

bool is_beside_a_wall(const Surfaces& surfaces, const Texel& texel) {
    if (texel.exposure != Exposure::open) return false;
    if (texel.divided) return true;
    return std::ranges::any_of(four_sides, [&](const ivec2& side) {
        const int32_t other = surfaces.neighbour(texel, side);
        return other >= 0 && surfaces.texels[other].divided;
    });
}

/// Whether a wall stands between the texel and the cell at `place`, with its near face within `reach` of that cell.
bool reads_through_wall(const Surfaces& surfaces, const Texel& texel, const ivec2& place, float reach) {
    const FlatChart& chart = surfaces.chart_of(texel);
    const vec2 from = chart.place_of(texel.position);
    const vec2 centre = vec2(place) + 0.5F;
    const int32_t other = surfaces.neighbour(texel, place - ivec2(texel.place));
    const bool has_anchor = other >= 0 && surfaces.texels[other].exposure == Exposure::open;
    // A gutter cell stands for the chart's edge beside it.
    const vec2 to = glm::mix(from, glm::clamp(centre, vec2(chart.extent.min), vec2(chart.extent.max)), 0.99F);
    const vec3 target =
        has_anchor ? surfaces.texels[other].position : texel.position + chart.way_across(to - from, texel.face_normal);
    const Hit wall = surfaces.geometry().wall_between(texel.position, target, texel.face_normal);
    return wall && !is_inside(surfaces.atlas, wall) &&
           glm::distance(chart.place_of(glm::mix(texel.position, target, wall.distance)), centre) < reach;
}

bool is_indoors(const Surfaces& surfaces, const Texel& texel) {
    constexpr uint32_t count = 32;
    std::array<Ray, count> rays;
    std::array<float, count> shares{};
    const mat3 basis = basis_around(texel.face_normal);
    for (uint32_t index = 0; index < count; ++index) {
        rays[index] = {texel.position, basis * cosine_direction(sobol_point(index, random_bits(1)))};
    }
    surfaces.geometry().rays().transmittances(rays, shares);
    return std::ranges::count(shares, 0.0F) >= count - 1;
}

Image<uint8_t> footprint_image(const FlatChart& chart) {
    Image<uint8_t> owned(chart.size);
    for (const Run& run : chart.footprint) std::fill(&owned.at(run.first, run.y), &owned.at(run.last, run.y) + 1, 1);
    return owned;
}

/// `outshines(bright, dark)` picks the pairs of values to look at.
template <typename Value, typename Outshines>
void darken_chart(const Surfaces& surfaces, size_t chart_index, float reach, Plane<Value>& plane,
                  const Outshines& outshines) {
    const Texels& texels = surfaces.texels;
    const FlatChart& chart = surfaces.atlas.charts[chart_index];
    const Image<uint8_t> owned = footprint_image(chart);
    std::vector<std::pair<uint32_t, Value>> changes;
    for (size_t index = texels.first_of_chart[chart_index]; index < texels.first_of_chart[chart_index + 1]; ++index) {
        const Texel& texel = texels[index];
        if (!is_beside_a_wall(surfaces, texel)) continue;
        const size_t earlier_changes = changes.size();
        const ivec2 low = glm::max(ivec2(texel.place) - search_radius, 0);
        const ivec2 high = glm::min(ivec2(texel.place) + search_radius, chart.size - 1);
        for (int y = low.y; y <= high.y; ++y) {
            for (int x = low.x; x <= high.x; ++x) {
                const uint32_t cell = surfaces.atlas.cell(chart, {x, y});
                if (owned.at(x, y) != 0 && outshines(plane[cell], plane[texel.cell]) &&
                    reads_through_wall(surfaces, texel, {x, y}, reach)) {
                    changes.emplace_back(cell, plane[texel.cell]);
                }
            }
        }
        if (changes.size() > earlier_changes && !is_indoors(surfaces, texel)) changes.resize(earlier_changes);
    }
    for (const auto& [cell, value] : changes) plane[cell] = glm::min(plane[cell], value);
}

}  // namespace

void darken_light_behind_walls(const Surfaces& surfaces, Plane<vec3>& light, const Stage& stage) {
    const auto outshines = [](const vec3& bright, const vec3& dark) {
        return luminance(bright) > 12 * luminance(dark);
    };
    stage.for_each(surfaces.atlas.charts.size(),
                   [&](size_t chart) { darken_chart(surfaces, chart, b_spline_reach, light, outshines); });
}

void darken_mask_behind_walls(const Surfaces& surfaces, Plane<float>& mask, const Stage& stage) {
    const auto outshines = [](float bright, float dark) { return dark == 0 && bright > 0; };
    stage.for_each(surfaces.atlas.charts.size(),
                   [&](size_t chart) { darken_chart(surfaces, chart, catmull_rom_reach, mask, outshines); });
}

}  // namespace gnomon::bake
