#include "render/shadows/light_depth.h"

#include <algorithm>
#include <map>

#include "gl/work.h"
#include "render/scene/depth_pass.h"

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
void draw_for_sun(const DepthPass& pass, const ShadowView& view, const GpuMeshes& meshes, const ClusterList& casters) {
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

}  // namespace

void LightDepth::reshape(const ShadowFormat& format, int layers, std::string_view label) {
    const ivec3 size(format.resolution, format.resolution, layers);
    const bool is_new = texture_.reshape({GL_TEXTURE_2D_ARRAY, format.depth_format(), size, format.samples}, label);
    if (is_new) framebuffers_.clear();
    for (auto layer = static_cast<int>(framebuffers_.size()); layer < layers; ++layer) {
        framebuffers_.push_back(gl::make_framebuffer({{GL_DEPTH_ATTACHMENT, &texture_, layer}}, label));
    }
}

void LightDepth::clear(int layer) const {
    gl::apply({.framebuffer = framebuffers_[layer].id(), .size = texture_.shape().size});
    const float farthest = 1;
    glClearBufferfv(GL_DEPTH, 0, &farthest);
}

void LightDepth::clear(int layer, const gl::Rectangle& box) const {
    // Clearing a whole attachment is several times faster for each texel.
    const ivec3 size = texture_.shape().size;
    if (4 * box.size().x * box.size().y > size.x * size.y) return clear(layer);
    const float farthest = 1;
    glClearTexSubImage(texture_.id(), 0, box.low.x, box.low.y, layer, box.size().x, box.size().y, 1, GL_DEPTH_COMPONENT,
                       GL_FLOAT, &farthest);
}

void LightDepth::copy_from(const LightDepth& other, int layer, const gl::Rectangle& box) const {
    glCopyImageSubData(other.texture_.id(), texture_.target(), 0, box.low.x, box.low.y, layer, texture_.id(),
                       texture_.target(), 0, box.low.x, box.low.y, layer, box.size().x, box.size().y, 1);
}

void LightDepth::draw(const ViewJob& job, const GpuMeshes& meshes, const TileSet& tiles) const {
    const ClusterList casters = job.casters(meshes, tiles, false);
    if (casters.empty()) return;
    const gl::Rectangle region = tiles.bounds(job.margin());
    const gl::RasterState state{framebuffers_[job.layer].id(), ivec2(job.view.resolution), region, GL_LESS};
    gl::apply(state);
    const gl::ShadowDrawing counted;
    DepthPass pass{job.context, job.scene.materials, job.view.projection(), job.format.samples};
    pass.dithers = job.format.holds_raw_depth();
    pass.shows_specks = job.format.is_base;
    pass.tolerance = static_cast<float>(caster_tolerance * job.view.texel_size);
    if (job.view.lamp) return draw_for_lamp(pass, job.view, meshes, casters);
    if (!job.context.culls_triangles || !TriangleCuller::can_cull(meshes))
        return draw_for_sun(pass, job.view, meshes, casters);

    // Large triangles cost the least and hide the most, so they come first. The others are tested against them.
    constexpr float least_texels_per_index = 8;
    constexpr size_t fewest_clusters = 16;  // For which that pays.
    ClusterList large, small, cut_outs;
    for (const Cluster* cluster : casters) {
        const vec3 size = job.view.footprint(cluster->bounds).size();
        const bool is_large = size.x * size.y >= least_texels_per_index * static_cast<float>(cluster->indices.count);
        (!drawn_opacity(job.scene.materials[cluster->material]).is_solid() ? cut_outs
         : is_large                                                        ? large
                                                                           : small)
            .push_back(cluster);
    }
    draw_for_sun(pass, job.view, meshes, large);
    if (small.size() + cut_outs.size() >= fewest_clusters) {
        TriangleCuller& culler = job.context.caster_culler;
        culler.take_depth(pass, texture_, region, job.layer,
                          job.format.pages ? 2e-5F : 0.002F);  // A page's range is far longer.
        pass.culled_positions = &culler.cull(pass, meshes, small, GpuMeshes::Stream::positions);
        pass.culled_vertices = &culler.cull(pass, meshes, cut_outs, GpuMeshes::Stream::vertices);
        gl::apply(state);
    }
    for (const ClusterList* rest : {&small, &cut_outs}) draw_for_sun(pass, job.view, meshes, *rest);
}

bool LightDepth::add_see_through(const ViewJob& job, const GpuMeshes& meshes, const TileSet& tiles) const {
    ClusterList casters = job.casters(meshes, tiles, true);
    std::ranges::copy(job.glass(meshes, tiles), std::back_inserter(casters));
    if (casters.empty()) return false;
    gl::apply({.framebuffer = framebuffers_[job.layer].id(),
               .size = texture_.shape().size,
               .scissor = tiles.bounds(job.margin()),
               .depth_test = GL_LESS,
               .depth_clamp = job.view.clamps_depth()});
    const gl::ShadowDrawing counted;
    DepthPass{job.context, job.scene.materials, job.view.projection()}.draw_solid(meshes, casters);
    return true;
}

vec2 LightDepth::sample_position(int index) const {
    gl::apply({.framebuffer = framebuffers_.front().id()});
    vec2 position(0);
    glGetMultisamplefv(GL_SAMPLE_POSITION, index, &position.x);
    return position;
}

}  // namespace gnomon
