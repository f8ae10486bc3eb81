#include "bake/texels/sample_points.h"

#include <map>
#include <tuple>
#include <utility>

#include "trace/sampling.h"

namespace gnomon::bake {
namespace {

constexpr size_t corner_count = 4;
using CornerRays = std::array<Ray, corner_count>;

/// Puts the sample point at the texel's centroid. Returns rays from there along the surface to the four corners: a
/// straight wall through the texel must cross one of them.
CornerRays sample_at_centroid(const TexelGrid& grid, TexelShape& shape, Texel& texel) {
    shape.clip_to(texel);
    const SurfacePoint middle = shape.point(shape.middle());
    texel.position = middle.position;
    texel.face_normal = middle.face_normal;
    texel.normal = middle.normal;
    if (texel.triangle_count > 1) {
        vec3 sum = middle.normal;
        constexpr uint32_t normal_samples = 4;
        constexpr uint32_t stratum_centre = 1U << 29;  // Shifts Sobol's points by 1/8, off the texel's border.
        for (uint32_t index = 0; index < normal_samples; ++index) {
            sum += shape.point(shape.sample(sobol_point(index, uvec2(stratum_centre)))).normal;
        }
        constexpr float min_sum = 0.1F;  // Below it the normals have cancelled, and the sum means nothing.
        if (glm::dot(sum, middle.face_normal) > min_sum) texel.normal = glm::normalize(sum);
    }

    const FlatChart& chart = grid.chart_of(texel);
    const vec2 from =
        point_in(grid.atlas.face(shape.middle().triangle, chart.back).corners, shape.middle().barycentric);
    // The rays end just past the texel, to find a wall on its border, but stop short of a wall on the chart's edge. The
    // overshoots differ, so that no ray runs exactly into a corner between two walls.
    constexpr vec2 overshoot(0.02F, 0.03F);  // In texels.
    constexpr vec2 far_corner(1.02F, 1.03F);
    constexpr float edge_inset = 0.01F;
    const vec2 inset = edge_inset * glm::min(vec2(chart.extent.size()), 1.0F);
    CornerRays corner_rays;
    for (size_t corner = 0; corner < corner_count; ++corner) {
        const vec2 beyond = vec2(texel.coord) + vec2(corner % 2 == 0 ? -overshoot.x : far_corner.x,
                                                     corner < 2 ? -overshoot.y : far_corner.y);
        const vec2 to = glm::clamp(beyond, vec2(chart.extent.min) + inset, vec2(chart.extent.max) - inset);
        const vec3 displacement = grid.scene_offset(texel, to - from);
        corner_rays[corner] =
            displacement == vec3(0) ? Ray{texel.position, texel.face_normal, 0} : Ray{texel.position, displacement, 1};
    }
    return corner_rays;
}

/// Marks a texel that a wall crosses. If its sample point is inside the wall, moves it out by the nearest exit.
void push_out(const Atlas& atlas, std::span<const Ray> corner_rays, std::span<const Hit> hits, Texel& texel) {
    float nearest = infinity;
    for (size_t corner = 0; corner < corner_count; ++corner) {
        const Hit& hit = hits[corner];
        if (!atlas.geometry->is_wall(hit, texel.face_normal)) {
            texel.crossed_by_slope |=
                hit && !hit.back && atlas.face(atlas.geometry->triangle_of(hit), false).chart != int64_t{texel.chart};
            continue;
        }
        texel.crossed_by_wall = true;
        const Ray& corner_ray = corner_rays[corner];
        const float distance = hit.distance * glm::length(corner_ray.direction);
        if (!is_inside(atlas, hit) || distance >= nearest) continue;
        nearest = distance;
        constexpr float min_step = 0.02F;  // As fractions of the ray.
        constexpr float max_step = 0.3F;
        // Halfway between the wall and the corner, but no farther out than an open texel's centre would be.
        const float beyond = std::clamp((1 - hit.distance) / 2, min_step, max_step);
        texel.position = corner_ray.origin + (hit.distance + beyond) * corner_ray.direction;
    }
}

/// Whether the texel has open surface on both sides of its wall. Traces back from each corner beyond the wall, to see
/// if that corner is still inside it.
bool has_air_beyond(const Atlas& atlas, std::span<const Ray> corner_rays, std::span<const Hit> hits) {
    int exits = 0;
    for (size_t corner = 0; corner < corner_count; ++corner) {
        if (!hits[corner]) continue;
        const Ray& corner_ray = corner_rays[corner];
        const Ray back{corner_ray.origin + corner_ray.direction, -corner_ray.direction, 1};
        if (is_inside(atlas, hits[corner])) {
            ++exits;
        } else if (!is_inside(atlas, atlas.geometry->rays().closest_hit(back, RayKind::solid))) {
            return true;
        }
    }
    return exits > 1;  // The point was moved out of a solid that has another exit.
}

/// The same well-spread directions for every texel, so that neighbours are classified alike.
Ray hemisphere_ray(const Texel& texel, uint32_t index) {
    constexpr uint32_t seed = 7;  // Arbitrary.
    return {texel.position, basis_around(texel.face_normal) * cosine_direction(sobol_point(index, random_bits(seed)))};
}

/// Classifies a texel by how many of its hemisphere rays hit the inside of a solid.
Validity classify_texel(const Atlas& atlas, const Texel& texel) {
    constexpr size_t count = 16;
    std::array<Ray, count> rays;
    std::array<Hit, count> hits;
    for (uint32_t index = 0; index < count; ++index) rays[index] = hemisphere_ray(texel, index);
    atlas.geometry->rays().closest_hits(rays, RayKind::solid, hits);
    size_t inside = 0;
    bool escapes = false;
    bool sees_lit_back = false;
    for (const Hit& hit : hits) {
        const bool in_solid = is_inside(atlas, hit);
        inside += in_solid ? 1 : 0;
        escapes = escapes || !hit;
        sees_lit_back =
            sees_lit_back || (hit.back && atlas.back_side[atlas.geometry->triangle_of(hit)] != BackSide::solid);
    }
    // The threshold is low, since even inside a solid most rays may hit the front of the ground or of another buried
    // object.
    if (inside < (escapes ? count / 2 : count / 4)) return Validity::valid;
    return escapes || sees_lit_back || inside < count - 1 ? Validity::buried : Validity::sealed;
}

/// Two rays show that nearly all texels are valid. Only the others get the full test.
void find_buried(const Atlas& atlas, std::span<Texel> group) {
    std::array<Ray, 2 * Texels::group_size> rays;
    std::array<Hit, 2 * Texels::group_size> hits;
    const size_t count = group.size();
    for (size_t index = 0; index < 2 * count; ++index)
        rays[index] = hemisphere_ray(group[index % count], index / count);
    atlas.geometry->rays().closest_hits(std::span(rays).first(2 * count), RayKind::solid, hits);
    for (size_t index = 0; index < count; ++index) {
        if (is_inside(atlas, hits[index]) || is_inside(atlas, hits[count + index])) {
            group[index].validity = classify_texel(atlas, group[index]);
        }
    }
}

/// Gives the full test to the neighbours of buried texels, where a texel that the two rays missed would show.
void widen_buried(TexelGrid& grid, std::span<const uint8_t> is_done, const ProgressScope& scope) {
    std::vector<Texel>& texels = grid.texels.list;
    std::vector<Validity> validities(texels.size());
    scope.for_each(texels.size(), [&](size_t index) {
        const Texel& texel = texels[index];
        const auto is_buried = [&](const ivec2& side) {
            const int32_t other = grid.neighbour(texel, side);
            return other >= 0 && texels[other].validity != Validity::valid;
        };
        const bool suspect = is_done[texel.chart] == 0 && texel.validity == Validity::valid &&
                             std::ranges::any_of(four_sides, is_buried);
        validities[index] = suspect ? classify_texel(grid.atlas, texel) : texel.validity;
    });
    parallel_for(texels.size(), [&](size_t index) { texels[index].validity = validities[index]; });
}

/// The same triangles at the same density are flattened alike, and so have the same texels.
auto identity_of(const Atlas& atlas, const FlatChart& chart) {
    Hash corners;
    for (const uint32_t triangle : chart.triangles)
        corners.add(atlas.geometry->corners(triangle)).add(atlas.face(triangle, chart.back).corners);
    const int mesh = chart.triangles.empty() ? -1 : atlas.geometry->mesh_index(chart.triangles.front());
    return std::tuple(mesh, chart.back, chart.covered, corners.hex());
}

/// Copies the sample points of the charts that `earlier` has too. Returns, per chart, whether it did.
std::vector<uint8_t> copy_unchanged_charts(const TexelGrid& earlier, TexelGrid& grid) {
    std::map<decltype(identity_of(grid.atlas, {})), size_t> known;
    for (size_t chart = 0; chart < earlier.atlas.charts.size(); ++chart)
        known.emplace(identity_of(earlier.atlas, earlier.atlas.charts[chart]), chart);
    std::vector<uint8_t> copied(grid.atlas.charts.size());
    parallel_for(copied.size(), [&](size_t chart) {
        const auto found = known.find(identity_of(grid.atlas, grid.atlas.charts[chart]));
        if (found == known.end()) return;
        copied[chart] = 1;
        size_t source = earlier.texels.first_of_chart[found->second];
        for (size_t index = grid.texels.first_of_chart[chart]; index < grid.texels.first_of_chart[chart + 1];
             ++index, ++source) {
            Texel texel = earlier.texels[source];
            texel.cell = grid.texels[index].cell;
            texel.chart = chart;
            grid.texels.list[index] = texel;
            grid.texels.two_sided[index] = earlier.texels.two_sided[source];
        }
    });
    return copied;
}

}  // namespace

bool is_inside(const Atlas& atlas, const Hit& hit) {
    return hit.back && atlas.back_side[atlas.geometry->triangle_of(hit)] != BackSide::air;
}

bool is_beside_a_wall(const TexelGrid& grid, const Texel& texel) {
    if (texel.validity != Validity::valid) return false;
    if (texel.crossed_by_wall) return true;
    return std::ranges::any_of(four_sides, [&](const ivec2& side) {
        const int32_t other = grid.neighbour(texel, side);
        return other >= 0 && grid.texels[other].crossed_by_wall;
    });
}

bool is_indoors(const TexelGrid& grid, const Texel& texel) {
    constexpr float most_open = 0.05F;
    return grid.geometry().open_share(texel.position, texel.face_normal) < most_open;
}

void place_sample_points(TexelGrid& grid, const ProgressScope& scope, const TexelGrid* earlier) {
    const std::vector<uint8_t> is_done =
        earlier != nullptr ? copy_unchanged_charts(*earlier, grid) : std::vector<uint8_t>(grid.atlas.charts.size());
    const auto place_group = [&grid](size_t first, size_t end) {
        const std::span<Texel> group = std::span(grid.texels.list).subspan(first, end - first);
        TexelShape shape(grid);
        std::array<Ray, corner_count * Texels::group_size> corner_rays;
        std::array<Hit, corner_count * Texels::group_size> hits;
        for (size_t index = 0; index < group.size(); ++index) {
            std::ranges::copy(sample_at_centroid(grid, shape, group[index]), &corner_rays[corner_count * index]);
        }
        const std::span<const Ray> used = std::span(corner_rays).first(corner_count * group.size());
        grid.geometry().rays().closest_hits(used, RayKind::solid, hits);
        for (size_t index = 0; index < group.size(); ++index) {
            const std::span<const Ray> own_rays = used.subspan(corner_count * index);
            const std::span<const Hit> own_hits = std::span(hits).subspan(corner_count * index);
            push_out(grid.atlas, own_rays, own_hits, group[index]);
            const bool two_sided = group[index].crossed_by_wall && has_air_beyond(grid.atlas, own_rays, own_hits);
            grid.texels.two_sided[first + index] = two_sided ? 1 : 0;
        }
        find_buried(grid.atlas, group);
    };
    grid.texels.for_each_group(scope.part(0, 0.9), [&](size_t first, size_t end) {
        const auto is_wanted = [&](size_t index) { return is_done[grid.texels[index].chart] == 0; };
        for (size_t start = first; start < end; ++start) {
            if (!is_wanted(start)) continue;
            size_t stop = start;
            while (stop < end && is_wanted(stop)) ++stop;
            place_group(std::exchange(start, stop), stop);
        }
    });
    widen_buried(grid, is_done, scope.part(0.9, 1));
}

}  // namespace gnomon::bake
