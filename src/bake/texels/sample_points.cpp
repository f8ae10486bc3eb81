#include "bake/texels/sample_points.h"

#include "trace/sampling.h"

namespace gnomon::bake {
namespace {

constexpr size_t corner_count = 4;
using Feelers = std::array<Ray, corner_count>;

/// Rays along the surface to the texel's corners: a straight wall through the texel must meet one of them.
Feelers anchor_at_middle(const Surfaces& surfaces, TexelShape& shape, Texel& texel) {
    shape.clip_to(texel);
    const SurfacePoint middle = shape.point(shape.middle());
    texel.position = middle.position;
    texel.face_normal = middle.face_normal;
    texel.normal = middle.normal;
    if (texel.triangle_count > 1) {
        vec3 sum = middle.normal;
        for (uint32_t index = 0; index < 4; ++index) {
            sum += shape.point(shape.sample(sobol_point(index, uvec2(1U << 29)))).normal;
        }
        if (glm::dot(sum, middle.face_normal) > 0.1F) texel.normal = glm::normalize(sum);
    }

    const FlatChart& chart = surfaces.chart_of(texel);
    const vec2 from =
        point_in(surfaces.atlas.face(shape.middle().triangle, chart.back).corners, shape.middle().barycentric);
    // A little past the texel, to find a wall on its very border; but short of one on the chart's edge.
    const vec2 inset = 0.01F * glm::min(vec2(chart.extent.size()), 1.0F);
    Feelers feelers;
    for (size_t corner = 0; corner < corner_count; ++corner) {
        const vec2 beyond = vec2(texel.place) + vec2(corner % 2 == 0 ? -0.02F : 1.02F, corner < 2 ? -0.03F : 1.03F);
        const vec2 to = glm::clamp(beyond, vec2(chart.extent.min) + inset, vec2(chart.extent.max) - inset);
        const vec3 way = chart.way_across(to - from, texel.face_normal);
        feelers[corner] = way == vec3(0) ? Ray{texel.position, texel.face_normal, 0} : Ray{texel.position, way, 1};
    }
    return feelers;
}

void push_out(const Atlas& atlas, std::span<const Ray> feelers, std::span<const Hit> hits, Texel& texel) {
    float nearest = infinity;
    for (size_t corner = 0; corner < corner_count; ++corner) {
        const Hit& hit = hits[corner];
        if (!atlas.geometry->is_wall(hit, texel.face_normal)) continue;
        texel.divided = true;
        const Ray& feeler = feelers[corner];
        const float distance = hit.distance * glm::length(feeler.direction);
        if (!is_inside(atlas, hit) || distance >= nearest) continue;
        nearest = distance;
        // Halfway between the wall and the corner, but no farther out than the middle of an open texel would be.
        const float beyond = std::clamp((1 - hit.distance) / 2, 0.02F, 0.3F);
        texel.position = feeler.origin + (hit.distance + beyond) * feeler.direction;
    }
}

/// Looks back from each corner that lies beyond a wall, to learn whether the wall ends before it.
bool has_air_beyond(const Atlas& atlas, std::span<const Ray> feelers, std::span<const Hit> hits) {
    int exits = 0;
    for (size_t corner = 0; corner < corner_count; ++corner) {
        if (!hits[corner]) continue;
        const Ray& feeler = feelers[corner];
        const Ray back{feeler.origin + feeler.direction, -feeler.direction, 1};
        if (is_inside(atlas, hits[corner])) {
            ++exits;
        } else if (!is_inside(atlas, atlas.geometry->rays().closest_hit(back, RayKind::solid))) {
            return true;
        }
    }
    return exits > 1;  // The anchor was pushed out of a solid, and there may be another way out.
}

Ray look_out(const Texel& texel, uint32_t index) {
    return {texel.position, basis_around(texel.face_normal) * cosine_direction(sobol_point(index, random_bits(7)))};
}

Exposure judge_exposure(const Atlas& atlas, const Texel& texel) {
    constexpr size_t count = 16;
    std::array<Ray, count> rays;
    std::array<Hit, count> hits;
    for (uint32_t index = 0; index < count; ++index) rays[index] = look_out(texel, index);
    atlas.geometry->rays().closest_hits(rays, RayKind::solid, hits);
    size_t inside = 0;
    bool escapes = false;
    bool sees_lit_back = false;
    for (const Hit& hit : hits) {
        const bool in_solid = is_inside(atlas, hit);
        inside += in_solid ? 1 : 0;
        escapes = escapes || !hit;
        sees_lit_back = sees_lit_back || (hit.back && atlas.behind[atlas.geometry->triangle_of(hit)] != Behind::solid);
    }
    // Even inside a solid, most rays may meet the front of the ground or of something else that is buried there.
    if (inside < (escapes ? count / 2 : count / 4)) return Exposure::open;
    return escapes || sees_lit_back || inside < count - 1 ? Exposure::buried : Exposure::sealed;
}

/// Two rays clear nearly all texels; only the suspects get more.
void find_buried(const Atlas& atlas, std::span<Texel> group) {
    std::array<Ray, 2 * Texels::group_size> rays;
    std::array<Hit, 2 * Texels::group_size> hits;
    const size_t count = group.size();
    for (size_t index = 0; index < 2 * count; ++index) rays[index] = look_out(group[index % count], index / count);
    atlas.geometry->rays().closest_hits(std::span(rays).first(2 * count), RayKind::solid, hits);
    for (size_t index = 0; index < count; ++index) {
        if (is_inside(atlas, hits[index]) || is_inside(atlas, hits[count + index])) {
            group[index].exposure = judge_exposure(atlas, group[index]);
        }
    }
}

/// Catches those that the two rays missed, where it shows: next to others that they caught.
void widen_buried(Surfaces& surfaces, const Stage& stage) {
    std::vector<Texel>& texels = surfaces.texels.list;
    std::vector<Exposure> exposures(texels.size());
    stage.for_each(texels.size(), [&](size_t index) {
        const Texel& texel = texels[index];
        const auto is_buried = [&](const ivec2& side) {
            const int32_t other = surfaces.neighbour(texel, side);
            return other >= 0 && texels[other].exposure != Exposure::open;
        };
        const bool suspect = texel.exposure == Exposure::open && std::ranges::any_of(four_sides, is_buried);
        exposures[index] = suspect ? judge_exposure(surfaces.atlas, texel) : texel.exposure;
    });
    parallel_for(texels.size(), [&](size_t index) { texels[index].exposure = exposures[index]; });
}

}  // namespace

bool is_inside(const Atlas& atlas, const Hit& hit) {
    return hit.back && atlas.behind[atlas.geometry->triangle_of(hit)] != Behind::air;
}

void place_anchors(Surfaces& surfaces, const Stage& stage) {
    surfaces.texels.for_each_group(stage.part(0, 0.9), [&surfaces](size_t first, size_t end) {
        const std::span<Texel> group = std::span(surfaces.texels.list).subspan(first, end - first);
        TexelShape shape(surfaces);
        std::array<Ray, corner_count * Texels::group_size> feelers;
        std::array<Hit, corner_count * Texels::group_size> hits;
        for (size_t index = 0; index < group.size(); ++index) {
            std::ranges::copy(anchor_at_middle(surfaces, shape, group[index]), &feelers[corner_count * index]);
        }
        const std::span<const Ray> used = std::span(feelers).first(corner_count * group.size());
        surfaces.geometry().rays().closest_hits(used, RayKind::solid, hits);
        for (size_t index = 0; index < group.size(); ++index) {
            const std::span<const Ray> own_feelers = used.subspan(corner_count * index);
            const std::span<const Hit> own_hits = std::span(hits).subspan(corner_count * index);
            push_out(surfaces.atlas, own_feelers, own_hits, group[index]);
            const bool two_sided = group[index].divided && has_air_beyond(surfaces.atlas, own_feelers, own_hits);
            surfaces.texels.two_sided[first + index] = two_sided ? 1 : 0;
        }
        find_buried(surfaces.atlas, group);
    });
    widen_buried(surfaces, stage.part(0.9, 1));
}

}  // namespace gnomon::bake
