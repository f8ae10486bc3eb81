#include "render/culling/depth_prepass.h"

#include <algorithm>
#include <array>

#include "render/culling/depth_blocks.h"
#include "render/culling/frustum.h"
#include "render/uniforms.h"

namespace gnomon {
namespace {

VisibleMeshes in_frustum(const Frame& frame, const GpuMeshes& meshes, const GpuMaterials& materials) {
    VisibleMeshes visible{&meshes};
    for (const Cluster* cluster : clusters_in_view(meshes, frame.viewpoint)) {
        const Material& material = materials[cluster->material];
        // The other views show a blended surface as its shadow has it: solid, but for its cut-outs.
        const bool is_blended = frame.view == View::shaded && material.alpha_mode == AlphaMode::blend;
        if (shadow_opacity(material).opacity > 0) (is_blended ? visible.blended : visible.solid).push_back(cluster);
    }
    return visible;
}

DepthGrid read_grid(Toolkit& tools, const Frame& frame, const PictureTarget& target) {
    const Image<DepthRange> ranges = read_depth_blocks(tools, target.depth(), {ivec2(0), frame.size});
    DepthGrid grid(frame.viewpoint, ranges.size(), dvec2(glsl::depth_block_size) / dvec2(frame.size));
    const auto view_depth = [&frame](float stored) {
        return static_cast<float>(view_depth_of(stored, frame.viewpoint));
    };
    for (size_t i = 0; i < ranges.pixels.size(); ++i) {
        const DepthRange& range = ranges.pixels[i];  // Reversed: the sky is 0.
        if (range.greatest == 0) continue;
        grid.blocks.pixels[i] = {view_depth(range.greatest), view_depth(range.least_above_zero),
                                 view_depth(range.least)};
    }
    return grid;
}

void add_all(DepthGrid& grid, const Selection& clusters) {
    for (const Cluster* cluster : clusters) grid.add(cluster->bounds);
}

void remove_hidden(Selection& clusters, const DepthGrid& grid) {
    std::erase_if(clusters, [&grid](const Cluster* cluster) { return grid.hides(cluster->bounds); });
}

}  // namespace

DepthPass begin_camera_depth(Toolkit& tools, const Frame& frame, GpuMaterials& materials, const PictureTarget& target) {
    gl::apply({.framebuffer = target.depth_framebuffer(), .size = frame.size, .depth_test = GL_GREATER});
    return {tools, materials, projection_of(frame.viewpoint), target.samples(), true};
}

bool has_solid_texels(const Cluster& cluster, const GpuMaterials& materials) {
    return materials[cluster.material].base_color.a == 1 && !cluster.has_colors;
}

const Visibility& CameraDepth::update(Toolkit& tools, const Frame& frame, GpuScene& scene,
                                      const PictureTarget& target) {
    const Source source{frame.viewpoint,
                        frame.size,
                        target.samples(),
                        frame.view,
                        frame.linear,
                        frame.render.culling,
                        scene.statics.version(),
                        scene.dynamics.version(),
                        tools.programs.generation()};
    if (source == source_ && frame.shadow.cache) return *seen_;
    source_.reset();
    seen_ = draw(tools, frame, scene, target);
    const auto spoils_depth = [&scene](const Cluster* cluster) { return has_solid_texels(*cluster, scene.materials); };
    if (std::ranges::none_of(seen_->statics.blended, spoils_depth) &&
        std::ranges::none_of(seen_->dynamics.blended, spoils_depth)) {
        source_ = source;
    }
    return *seen_;
}

Visibility CameraDepth::draw(Toolkit& tools, const Frame& frame, GpuScene& scene, const PictureTarget& target) {
    const gl::PassTimer::Scope scope(tools.timer, "depth");
    constexpr ivec2 coarse_blocks(32, 24);
    Visibility seen{in_frustum(frame, scene.statics, scene.materials),
                    in_frustum(frame, scene.dynamics, scene.materials),
                    DepthGrid(frame.viewpoint, coarse_blocks, 1.0 / dvec2(coarse_blocks))};
    const DepthPass pass = begin_camera_depth(tools, frame, scene.materials, target);
    const float farthest = 0;
    glClearNamedFramebufferfv(target.depth_framebuffer(), GL_DEPTH, 0, &farthest);
    pass.draw(scene.dynamics, seen.dynamics.solid);

    if (culls_hidden_clusters(frame.render)) {
        // What showed in the last frame goes first, and hides most of the rest.
        was_hidden_.resize(scene.statics.clusters().size());
        const auto was_hidden = [&](const Cluster* cluster) {
            return was_hidden_[cluster - scene.statics.clusters().data()];
        };
        std::array<Selection, 2> rounds;
        for (const Cluster* cluster : seen.statics.solid) rounds[was_hidden(cluster) ? 1 : 0].push_back(cluster);
        for (Selection& round : rounds) {
            remove_hidden(round, seen.grid);
            if (round.empty() && &round != rounds.data()) break;
            pass.draw(scene.statics, round);
            seen.grid = read_grid(tools, frame, target);
        }
        for (Selection* clusters :
             {&seen.statics.solid, &seen.statics.blended, &seen.dynamics.solid, &seen.dynamics.blended}) {
            remove_hidden(*clusters, seen.grid);
        }
        was_hidden_.assign(was_hidden_.size(), true);
        for (const Cluster* cluster : seen.statics.solid) was_hidden(cluster) = false;
    } else {
        pass.draw(scene.statics, seen.statics.solid);
        add_all(seen.grid, seen.statics.solid);
        add_all(seen.grid, seen.dynamics.solid);
    }
    add_all(seen.grid, seen.statics.blended);
    add_all(seen.grid, seen.dynamics.blended);
    return seen;
}

}  // namespace gnomon
