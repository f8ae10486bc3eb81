#include "render/shadows/needed_tiles.h"

#include <algorithm>

#include "render/uniforms.h"
#include "settings/techniques.h"

namespace gnomon {
namespace {

/// The cascade distance below which no look-up reads the cascade. Soft shadows read coarse cascades for near points.
double first_distance(const ShadowPlan& plan, size_t index) {
    if (index == 0) return 0;
    const auto leaves_out = [](const Cascade& cascade) { return cascade.distant_caster_z.has_value(); };
    if (index + 1 == plan.cascades.size() && std::ranges::any_of(plan.cascades, leaves_out)) return 0;
    const Cascade& finer = plan.cascades[index - 1];
    const bool outgrows_finer = plan.light.widest_penumbra > glsl::max_soft_radius * finer.view.texel_size;
    if (plan.settings.technique->soft && outgrows_finer) return 0;
    return finer.limit * (1 - plan.settings.cascade_blend);
}

/// The rays through one block of the picture.
struct Beam {
    dvec3 start;  // The middle ray in light space: start + view depth * step.
    dvec3 step;
    double start_radius;  // The others are at most start_radius + view depth * spread from it.
    double spread;
    double least_stretch;  // Bounds on the cascade distance, per unit of view depth.
    double most_stretch;
};

Beam beam_through(const DepthGrid& visible, ivec2 block, const dmat3& light_from_scene) {
    const Viewpoint& view = visible.viewpoint();
    const dvec2 place = visible.centre_of(block);
    const dvec3 start = light_from_scene * view.point_at(place, 0);
    const dvec3 step = light_from_scene * view.point_at(place, 1) - start;
    const double radius = glm::length(visible.half_size() * view.half_size);
    if (view.orthographic) return {start, step, radius, 0, 1, 1};
    const double slope = glm::length(place * view.half_size);
    const double least_slope = std::max(slope - radius, 0.0);
    return {start, step, 0, radius, 1 + least_slope * least_slope, 1 + (slope + radius) * (slope + radius)};
}

/// Marks the beam in pieces of about a tile, since one box around a long slanting beam would hold far too many.
void add_beam(TileSet& tiles, const ShadowView& view, const Beam& beam, double nearest, double farthest,
              double margin) {
    const double texels = (farthest - nearest) * glm::length(dvec2(beam.step)) / view.texel_size;
    constexpr double most_pieces = 256;  // More than the tiles along the diagonal of the largest map.
    const int pieces = static_cast<int>(std::clamp(std::ceil(texels / glsl::tile_size), 1.0, most_pieces));
    for (int piece = 0; piece < pieces; ++piece) {
        const double from = glm::mix(nearest, farthest, static_cast<double>(piece) / pieces);
        const double to = glm::mix(nearest, farthest, static_cast<double>(piece + 1) / pieces);
        const vec2 first = view.texel_of(beam.start + from * beam.step);
        const vec2 last = view.texel_of(beam.start + to * beam.step);
        const vec2 pad(margin + (beam.start_radius + to * beam.spread) / view.texel_size);
        tiles.add_box(glm::min(first, last) - pad, glm::max(first, last) + pad);
    }
}

}  // namespace

std::vector<TileSet> needed_tiles(const ShadowPlan& plan, const DepthGrid& visible) {
    const ShadowSettings& settings = plan.settings;
    constexpr double slack = 1.002;  // For the rounding of stored depths.
    const double margin = filter_radius(settings) + std::abs(biases_of(settings).normal_bias);
    std::vector<TileSet> needed(plan.cascades.size(), TileSet({settings.resolution}));
    std::vector<double> first_distances;
    for (size_t i = 0; i < needed.size(); ++i) first_distances.push_back(first_distance(plan, i));

    for (int y = 0; y < visible.blocks.height && !needed.empty(); ++y) {
        for (int x = 0; x < visible.blocks.width; ++x) {
            const DepthGrid::Block& block = visible.blocks.at(x, y);
            const Beam beam = beam_through(visible, {x, y}, plan.light.light_from_scene);
            for (size_t i = 0; i < needed.size(); ++i) {
                const double nearest = std::max<double>(block.nearest, first_distances[i] / beam.most_stretch) / slack;
                const double farthest = slack * std::min<double>({block.farthest, settings.max_distance,
                                                                  plan.cascades[i].limit / beam.least_stretch});
                if (nearest <= farthest) add_beam(needed[i], plan.cascades[i].view, beam, nearest, farthest, margin);
            }
        }
    }
    return needed;
}

}  // namespace gnomon
