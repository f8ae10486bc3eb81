#include "render/shadows/pages/receivers.h"

#include <algorithm>

namespace gnomon {
namespace {

using Span = DepthGrid::Span;

/// Narrows a span to where its block's rays can be inside a slab.
void clip_to_slab(Span& span, const DepthGrid& grid, const Slab& slab) {
    const Viewpoint& view = grid.viewpoint();
    const dvec3 normal = slab.normal;
    const dvec2 across = dvec2(glm::dot(normal, view.right), glm::dot(normal, view.up)) * view.half_size;
    const double sideways = glm::dot(across, grid.centre_of(span.block));
    const double spread = glm::dot(glm::abs(across), grid.half_size());
    for (const double side : {-1.0, 1.0}) {
        // The lowest ray's height over one face of the slab is start + rate * view depth. It must not be positive.
        const double offset = side * sideways - spread;
        const double start = side * glm::dot(normal, view.eye - dvec3(slab.centre)) - slab.half_thickness +
                             (view.orthographic ? offset : 0);
        const double rate = side * glm::dot(normal, view.forward) + (view.orthographic ? 0 : offset);
        if (rate > 0) span.farthest = std::min(span.farthest, static_cast<float>(-start / rate));
        if (rate < 0) span.nearest = std::max(span.nearest, static_cast<float>(-start / rate));
        if (rate == 0 && start > 0) span.nearest = infinity;
    }
}

template <typename Visit>
void for_each_block(const gl::Rectangle& blocks, const Visit& visit) {
    for (int y = blocks.low.y; y < blocks.high.y; ++y) {
        for (int x = blocks.low.x; x < blocks.high.x; ++x) visit(ivec2(x, y));
    }
}

/// Blended surfaces are not in the depth buffer, so their bounds stand in for them.
void add_blended_spans(std::vector<Span>& spans, const DepthGrid& grid, const Cluster& cluster) {
    const DepthGrid::Footprint footprint = grid.footprint_of(cluster.bounds);
    const auto nearest = static_cast<float>(std::max<double>(footprint.nearest, grid.viewpoint().near_plane));
    for_each_block(footprint.blocks, [&](ivec2 block) {
        Span span{block, nearest, std::min(footprint.farthest, grid.blocks.at(block.x, block.y).hidden_beyond)};
        for (int axis = 0; axis < 3; ++axis) {
            clip_to_slab(span, grid, {mat3(1)[axis], cluster.bounds.centre(), cluster.bounds.size()[axis] / 2});
        }
        clip_to_slab(span, grid, cluster.slab);
        constexpr float rounding = 1.0001F;  // A flat cluster that faces the camera has a span of no length.
        if (span.nearest <= rounding * span.farthest) spans.push_back(span);
    });
}

}  // namespace

Receivers find_receivers(const VisibleSet& visible, std::vector<Span> opaque_spans) {
    const DepthGrid& grid = visible.grid;
    Receivers receivers{std::move(opaque_spans), Image<float>(grid.blocks.size())};
    const auto add_lift = [&](const Cluster* cluster) {
        if (cluster->bulge == 0) return;
        const DepthGrid::Footprint footprint = grid.footprint_of(cluster->bounds);
        for_each_block(footprint.blocks, [&](ivec2 block) {
            const DepthGrid::Block& range = grid.blocks.at(block.x, block.y);
            float& lift = receivers.lift.at(block.x, block.y);
            constexpr float slack = 1.01F;  // Rasterised depth strays a little from its triangle's.
            if (footprint.nearest <= slack * range.farthest && slack * footprint.farthest >= range.nearest)
                lift = std::max(lift, cluster->bulge);
        });
    };
    for (const VisibleClusters* clusters : {&visible.statics, &visible.dynamics}) {
        for (const Cluster* cluster : clusters->blended) add_blended_spans(receivers.spans, grid, *cluster);
        std::ranges::for_each(clusters->opaque, add_lift);
        std::ranges::for_each(clusters->blended, add_lift);
    }
    return receivers;
}

}  // namespace gnomon
