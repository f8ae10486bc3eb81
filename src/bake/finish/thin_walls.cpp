#include "bake/finish/thin_walls.h"

#include "bake/texels/sample_points.h"
#include "core/image.h"

namespace gnomon::bake {
namespace {

// In texels: beyond this distance, each filter has no noticeable positive weight.
constexpr float b_spline_radius = 1.75F;
constexpr float catmull_rom_radius = 1.3F;
constexpr float bilinear_radius = 1;
constexpr int search_radius = 3;  // In texels: the filter's radius, from anywhere in a texel.

/// A point that a wall separates from a texel.
struct FarSide {
    vec3 position;
    vec3 wall_normal;
};

/// The place of the cell at `coord`, if a wall separates the texel from that cell and stands within `radius` of it.
std::optional<FarSide> read_through_wall(const TexelGrid& grid, const Texel& texel, const ivec2& coord, float radius) {
    const FlatChart& chart = grid.chart_of(texel);
    const vec2 from = grid.texel_coord(texel, texel.position);
    const vec2 centre = vec2(coord) + 0.5F;
    const int32_t other = grid.neighbour(texel, coord - ivec2(texel.coord));
    const bool has_sample_point = other >= 0 && grid.texels[other].validity == Validity::valid;
    constexpr float stop_short = 0.99F;  // Misses a wall that stands on that edge.
    // A gutter cell represents the nearest point of the chart's edge.
    const vec2 to = glm::mix(from, glm::clamp(centre, vec2(chart.extent.min), vec2(chart.extent.max)), stop_short);
    const vec3 target =
        has_sample_point ? grid.texels[other].position : texel.position + grid.scene_offset(texel, to - from);
    const Hit wall = grid.geometry().wall_between(texel.position, target, texel.face_normal);
    if (!wall || is_inside(grid.atlas, wall)) return std::nullopt;
    const vec2 foot = grid.texel_coord(texel, glm::mix(texel.position, target, wall.distance));
    if (glm::distance(foot, centre) >= radius) return std::nullopt;
    return FarSide{target, grid.geometry().normal(grid.geometry().triangle_of(wall))};
}

/// Whether the wall ends nearby, as a screen or the side of a desk does. Both of its sides are then in one room.
bool has_way_round(const TexelGrid& grid, const Texel& texel, const FarSide& beyond) {
    constexpr float metres = 1, texels = 16;  // The lesser. Floors are cut along longer walls.
    const vec3 foot = glm::cross(texel.face_normal, beyond.wall_normal);
    if (foot == vec3(0)) return false;  // A triangle with no area has no normal.
    const vec3 along = std::min(metres, texels / grid.chart_of(texel).density) * glm::normalize(foot);
    const auto is_clear = [&](const vec3& from, const vec3& to) {
        return !grid.geometry().wall_between(from, to, texel.face_normal);
    };
    return std::ranges::any_of(std::array{along, -along, 0.5F * along, -0.5F * along}, [&](const vec3& step) {
        const vec3 near_end = texel.position + step, far_end = beyond.position + step;
        return is_clear(near_end, far_end) && is_clear(texel.position, near_end) && is_clear(beyond.position, far_end);
    });
}

/// Nobody looks into a closed cupboard, or the gap over a ceiling, so the room beyond is not darkened for their sake.
bool is_worth_keeping_dark(const TexelGrid& grid, const Texel& texel, const FarSide& beyond) {
    constexpr float metres = 1, texels = 8;  // The lesser, since a room may be a scale model.
    constexpr float room_share = 0.18F;      // A quarter of the view is open even from a room's corner.
    if (!is_indoors(grid, texel)) return false;
    if (grid.geometry().open_share(beyond.position, texel.face_normal) > outdoor_share) return true;
    const float reach = std::min(metres, texels / grid.chart_of(texel).density);
    return grid.geometry().open_share(texel.position, texel.face_normal, reach) > room_share &&
           !has_way_round(grid, texel, beyond);
}

Image<uint8_t> footprint_image(const FlatChart& chart) {
    Image<uint8_t> owned(chart.size);
    for (const TexelSpan& run : chart.footprint)
        std::fill(&owned.at(run.first, run.y), &owned.at(run.last, run.y) + 1, 1);
    return owned;
}

template <typename Value>
Value darker_of(const Value& first, const Value& second) {
    return glm::min(first, second);
}

/// Blocks the lamps that `dark` knows to be blocked.
LampMaskTexel darker_of(LampMaskTexel bright, const LampMaskTexel& dark) {
    for (size_t channel = 0; channel < lamp_channels; ++channel) {
        if (!dark.lists(bright.ids[channel]) && !dark.has_lost(bright.ids[channel])) bright.visibilities[channel] = 0;
    }
    return bright;
}

/// `is_much_brighter(bright, dark)` says whether two values differ enough for a leak to show.
template <typename Value, typename Outshines>
void darken_chart(const TexelGrid& grid, size_t chart_index, float radius, Plane<Value>& plane,
                  const Outshines& is_much_brighter) {
    const Texels& texels = grid.texels;
    const FlatChart& chart = grid.atlas.charts[chart_index];
    const Image<uint8_t> owned = footprint_image(chart);
    std::vector<std::pair<uint32_t, Value>> changes;
    for (size_t index = texels.first_of_chart[chart_index]; index < texels.first_of_chart[chart_index + 1]; ++index) {
        const Texel& texel = texels[index];
        if (!is_beside_a_wall(grid, texel)) continue;
        const size_t earlier_changes = changes.size();
        std::optional<FarSide> beyond;
        const ivec2 low = glm::max(ivec2(texel.coord) - search_radius, 0);
        const ivec2 high = glm::min(ivec2(texel.coord) + search_radius, chart.size - 1);
        for (int y = low.y; y <= high.y; ++y) {
            for (int x = low.x; x <= high.x; ++x) {
                const uint32_t cell = grid.atlas.cell(chart, {x, y});
                if (owned.at(x, y) == 0 || !is_much_brighter(plane[cell], plane[texel.cell])) continue;
                if (const std::optional<FarSide> place = read_through_wall(grid, texel, {x, y}, radius)) {
                    changes.emplace_back(cell, plane[texel.cell]);
                    beyond = place;
                }
            }
        }
        if (beyond && !is_worth_keeping_dark(grid, texel, *beyond)) changes.resize(earlier_changes);
    }
    for (const auto& [cell, value] : changes) plane[cell] = darker_of(plane[cell], value);
}

}  // namespace

void darken_light_behind_walls(const TexelGrid& grid, Plane<vec3>& light, const ProgressScope& scope) {
    const auto is_much_brighter = [](const vec3& bright, const vec3& dark) {
        constexpr float min_contrast = 12;  // Two lit rooms side by side differ by less, and are left alone.
        return luminance(bright) > min_contrast * luminance(dark);
    };
    scope.for_each(grid.atlas.charts.size(),
                   [&](size_t chart) { darken_chart(grid, chart, b_spline_radius, light, is_much_brighter); });
}

void darken_mask_behind_walls(const TexelGrid& grid, Plane<float>& mask, const ProgressScope& scope) {
    const auto is_much_brighter = [](float bright, float dark) { return dark == 0 && bright > 0; };
    scope.for_each(grid.atlas.charts.size(),
                   [&](size_t chart) { darken_chart(grid, chart, catmull_rom_radius, mask, is_much_brighter); });
}

void darken_lamp_masks_behind_walls(const TexelGrid& grid, Plane<LampMaskTexel>& masks, const ProgressScope& scope) {
    const auto is_much_brighter = [](const LampMaskTexel& bright, const LampMaskTexel& dark) {
        return darker_of(bright, dark).visibilities != bright.visibilities;
    };
    scope.for_each(grid.atlas.charts.size(),
                   [&](size_t chart) { darken_chart(grid, chart, bilinear_radius, masks, is_much_brighter); });
}

}  // namespace gnomon::bake
