#include "bake/anchors.h"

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
    bool could_be_lit = false;
    for (const Hit& hit : hits) {
        const bool in_solid = is_inside(atlas, hit);
        inside += in_solid ? 1 : 0;
        could_be_lit =
            could_be_lit || !hit || (hit.back && atlas.behind[atlas.geometry->triangle_of(hit)] != Behind::solid);
    }
    if (2 * inside <= count) return Exposure::open;
    return could_be_lit || inside < count - 1 ? Exposure::buried : Exposure::sealed;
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

}  // namespace

bool is_inside(const Atlas& atlas, const Hit& hit) {
    return hit.back && atlas.behind[atlas.geometry->triangle_of(hit)] != Behind::air;
}

void place_anchors(Surfaces& surfaces, const Stage& stage) {
    surfaces.texels.for_each_group(stage, [&surfaces](size_t first, size_t end) {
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
            push_out(surfaces.atlas, used.subspan(corner_count * index), std::span(hits).subspan(corner_count * index),
                     group[index]);
        }
        find_buried(surfaces.atlas, group);
    });
}

}  // namespace gnomon::bake
