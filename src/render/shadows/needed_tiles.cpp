#include "render/shadows/needed_tiles.h"

#include <algorithm>

#include "render/uniforms.h"
#include "settings/techniques.h"

namespace gnomon {
namespace {

/// The reach below which no look-up reads the cascade.
double first_reach(const CascadeLayout& layout, size_t index, const ShadowSettings& settings) {
    if (index == 0) return 0;
    const auto leaves_out = [](const Cascade& cascade) { return cascade.distant_caster_z.has_value(); };
    if (index + 1 == layout.cascades.size() && std::ranges::any_of(layout.cascades, leaves_out)) return 0;
    const double widest_finer = glsl::widest_soft_radius * layout.cascades[index - 1].texel_size;
    if (technique_named(settings.technique).soft && layout.widest_penumbra > widest_finer) return 0;
    return layout.limits[index - 1] * (1 - settings.cascade_blend);
}

/// The rays through one block of the picture.
struct Beam {
    dvec3 start;  // The middle ray in light space: start + view depth * step.
    dvec3 step;
    double start_radius;  // The others are at most start_radius + view depth * spread from it.
    double spread;
    double least_stretch;  // Reach per view depth.
    double most_stretch;
};

Beam beam_through(const DepthGrid& seen, ivec2 block, const dmat3& light_from_scene) {
    const Viewpoint& view = seen.viewpoint();
    const dvec2 place = seen.centre_of(block);
    const dvec3 start = light_from_scene * view.point_at(place, 0);
    const dvec3 step = light_from_scene * view.point_at(place, 1) - start;
    const double radius = glm::length(seen.half_size() * view.half_size);
    if (view.orthographic) return {start, step, radius, 0, 1, 1};
    const double slope = glm::length(place * view.half_size);
    const double least_slope = std::max(slope - radius, 0.0);
    return {start, step, 0, radius, 1 + least_slope * least_slope, 1 + (slope + radius) * (slope + radius)};
}

/// In pieces of about a tile, since one box round a long slanting beam would hold far too many.
void add_beam(TileSet& tiles, const Cascade& cascade, const Beam& beam, double nearest, double farthest,
              double margin) {
    const double texels = (farthest - nearest) * glm::length(dvec2(beam.step)) / cascade.texel_size;
    const int pieces = static_cast<int>(std::clamp(std::ceil(texels / glsl::tile_size), 1.0, 256.0));
    for (int piece = 0; piece < pieces; ++piece) {
        const double from = glm::mix(nearest, farthest, static_cast<double>(piece) / pieces);
        const double to = glm::mix(nearest, farthest, static_cast<double>(piece + 1) / pieces);
        const vec2 first = cascade.texel_of(beam.start + from * beam.step);
        const vec2 last = cascade.texel_of(beam.start + to * beam.step);
        const vec2 pad(margin + (beam.start_radius + to * beam.spread) / cascade.texel_size);
        tiles.add_box(glm::min(first, last) - pad, glm::max(first, last) + pad);
    }
}

}  // namespace

std::vector<TileSet> wanted_tiles(const CascadeLayout& layout, const DepthGrid& seen, const ShadowSettings& settings) {
    constexpr double slack = 1.002;  // For the rounding of stored depths.
    const double margin = filter_reach(settings) + std::abs(biases_of(settings).normal_bias);
    std::vector<TileSet> wanted(layout.cascades.size(), TileSet(settings.resolution));
    std::vector<double> first_reaches;
    for (size_t i = 0; i < wanted.size(); ++i) first_reaches.push_back(first_reach(layout, i, settings));

    for (int y = 0; y < seen.blocks.height && !wanted.empty(); ++y) {
        for (int x = 0; x < seen.blocks.width; ++x) {
            const DepthGrid::Block& block = seen.blocks.at(x, y);
            const Beam beam = beam_through(seen, {x, y}, layout.light_from_scene);
            for (size_t i = 0; i < wanted.size(); ++i) {
                const double nearest = std::max<double>(block.nearest, first_reaches[i] / beam.most_stretch) / slack;
                const double farthest = slack * std::min<double>({block.farthest, settings.max_distance,
                                                                  layout.limits[i] / beam.least_stretch});
                if (nearest <= farthest) add_beam(wanted[i], layout.cascades[i], beam, nearest, farthest, margin);
            }
        }
    }
    return wanted;
}

}  // namespace gnomon
