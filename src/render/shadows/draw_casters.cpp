#include "render/shadows/draw_casters.h"

#include <algorithm>
#include <array>
#include <map>

#include "gl/work.h"
#include "render/culling/occlusion_buffer.h"

namespace gnomon {
namespace {

/// A lamp's texels widen with the distance, so each octave of it allows another level of detail.
void draw_for_lamp(DepthPass& pass, const ShadowView& view, const GpuMeshes& meshes, const ClusterList& casters) {
    constexpr float narrowest_texel = 0.4F;  // At a face's corner, as a share of the width at its centre.
    std::map<int, ClusterList> octaves;
    for (const Cluster* cluster : casters) {
        const float nearest = view.light_space_bounds(cluster->bounds).min.z + view.lamp->origin_z;
        octaves[static_cast<int>(std::floor(nearest / std::numbers::ln2))].push_back(cluster);
    }
    const float tolerance = narrowest_texel * pass.tolerance;
    for (const auto& [octave, clusters] : octaves) {
        pass.tolerance = std::ldexp(tolerance, octave);
        pass.draw(meshes, clusters);
    }
}

/// Depth clamping pancakes the casters before the near plane without bending their triangles. It slows a software
/// rasteriser down, so it is on only for the clusters that need it.
void draw_clusters(const ViewJob& job, const GpuMeshes& meshes, const ClusterList& casters, const TriangleTest& test) {
    const ShadowView& view = job.view;
    DepthPass pass{job.context, job.scene.materials, view.projection(), job.format.samples};
    pass.dithers = job.format.holds_raw_depth();
    pass.tolerance = static_cast<float>(caster_tolerance * view.texel_size);
    if (view.lamp) return draw_for_lamp(pass, view, meshes, casters);
    pass.triangle_test = test;
    ClusterList pancaked;
    ClusterList plain;
    for (const Cluster* cluster : casters) {
        const bool is_near = view.footprint(cluster->bounds).min.z <= view.near_z + view.texel_size;
        (is_near && view.pancakes ? pancaked : plain).push_back(cluster);
    }
    glEnable(GL_DEPTH_CLAMP);
    pass.draw(meshes, pancaked);
    glDisable(GL_DEPTH_CLAMP);
    pass.draw(meshes, plain);
}

float buffer_depth(const ShadowView& view, float z) {
    return static_cast<float>((z - view.near_z) / (view.far_z - view.near_z));
}

/// Draws a view's casters in rounds, and leaves out what the earlier rounds hide.
class CulledDrawing {
public:
    CulledDrawing(const ViewJob& job, const GpuMeshes& meshes, const TileSet& tiles, const gl::RasterState& state)
        : job_(job),
          meshes_(meshes),
          state_(state),
          // The slack is a share of the depth range, which is far longer for pages.
          occlusion_({job.view.projection(), state.size, false, job.format.pages ? 2e-5F : 0.002F}) {
        for (const TileSet::Tile& tile : tiles.tiles(job.margin()))
            occlusion_.include(tile.box, buffer_depth(job.view, tile.deepest));
        for (const TileSet& part : tiles.compact_parts()) parts_.push_back(part.bounds(job.margin()));
    }

    /// Large triangles hide the most, and those that face the light come first. Cut-outs cost the most, and come last.
    void draw(const ClusterList& casters, const gl::Texture& depth) {
        constexpr float least_texels_per_index = 8;
        constexpr size_t fewest_indices = 3000;  // For which reading the depth pays.
        std::vector<std::pair<float, const Cluster*>> by_depth;
        ClusterList small, cut_outs;
        size_t indices = 0;
        for (const Cluster* cluster : casters) {
            const Bounds box = job_.view.footprint(cluster->bounds);
            indices += cluster->indices.count;
            if (shadow_opacity(job_.scene.materials[cluster->material]).reads_alpha()) {
                cut_outs.push_back(cluster);
            } else if (box.size().x * box.size().y <
                       least_texels_per_index * static_cast<float>(cluster->indices.count)) {
                small.push_back(cluster);
            } else {
                by_depth.emplace_back(box.centre().z, cluster);
            }
        }
        if (indices < fewest_indices) return draw_round(casters, Winding::any, parts_);
        std::ranges::sort(by_depth);
        std::array<ClusterList, 2> large;  // The nearest third, and the rest.
        for (size_t i = 0; i < by_depth.size(); ++i)
            large[3 * i < by_depth.size() ? 0 : 1].push_back(by_depth[i].second);

        // Without triangle tests, the first rounds draw both sides.
        const std::vector whole{*state_.scissor};
        for (ClusterList& list : large) {
            std::ranges::sort(list);  // By material again.
            if (!list.empty()) draw_then_read(list, parts_, depth);
        }
        if (!small.empty()) draw_then_read(small, whole, depth);
        if (tests_triangles()) {
            for (const ClusterList& list : large) draw_round(list, Winding::anticlockwise, parts_);
            draw_round(small, Winding::anticlockwise, whole);
        }
        draw_round(cut_outs, Winding::any, whole);
    }

private:
    /// The occlusion buffer cannot project to a lamp's radial depth.
    bool tests_triangles() const { return !job_.view.lamp && meshes_.can_test_triangles(); }

    void draw_then_read(const ClusterList& fronts, std::span<const gl::Rectangle> parts, const gl::Texture& depth) {
        draw_round(fronts, Winding::clockwise, parts);
        occlusion_.read(job_.context, depth, job_.layer);
    }

    void draw_round(const ClusterList& casters, Winding winding, std::span<const gl::Rectangle> parts) {
        for (const gl::Rectangle& part : parts) {
            ClusterList kept;
            std::ranges::copy_if(casters, std::back_inserter(kept), [&](const Cluster* cluster) {
                const Bounds box = job_.view.footprint(cluster->bounds);
                return occlusion_.may_show(vec2(box.min) - 1.0F, vec2(box.max) + 1.0F,
                                           buffer_depth(job_.view, box.min.z), part);
            });
            if (kept.empty()) continue;
            gl::RasterState state = state_;
            state.scissor = part;
            gl::apply(state);
            const auto shows = [&](const Triangle& triangle) { return occlusion_.may_show(triangle, winding, part); };
            draw_clusters(job_, meshes_, kept, tests_triangles() ? shows : TriangleTest());
        }
    }

    const ViewJob& job_;
    const GpuMeshes& meshes_;
    gl::RasterState state_;
    OcclusionBuffer occlusion_;
    // A large triangle is cheaper to draw over each of these than over their bounds.
    std::vector<gl::Rectangle> parts_;
};

}  // namespace

void draw_casters(const ViewJob& job, const GpuMeshes& meshes, const TileSet& tiles, const gl::Texture& depth,
                  GLuint framebuffer) {
    const ClusterList casters = job.casters(meshes, tiles, false);
    if (casters.empty()) return;
    const gl::RasterState state{.framebuffer = framebuffer,
                                .size = ivec2(job.view.resolution),
                                .scissor = tiles.bounds(job.margin()),
                                .depth_test = GL_LESS};
    const gl::ShadowDrawing counted;
    if (job.occlusion_culling) return CulledDrawing(job, meshes, tiles, state).draw(casters, depth);
    gl::apply(state);
    draw_clusters(job, meshes, casters, {});
}

}  // namespace gnomon
