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
    gl::apply({framebuffers_[job.layer].id(), ivec2(job.view.resolution), tiles.bounds(job.margin()), GL_LESS});
    const gl::ShadowDrawing counted;
    DepthPass pass{job.context, job.scene.materials, job.view.projection(), job.format.samples};
    pass.dithers = job.format.holds_raw_depth();
    pass.tolerance = static_cast<float>(caster_tolerance * job.view.texel_size);
    job.view.lamp ? draw_for_lamp(pass, job.view, meshes, casters) : draw_for_sun(pass, job.view, meshes, casters);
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
