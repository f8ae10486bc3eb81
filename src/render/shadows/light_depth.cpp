#include "render/shadows/light_depth.h"

#include <algorithm>

#include "gl/work.h"
#include "render/shadows/draw_casters.h"

namespace gnomon {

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
    draw_casters(job, meshes, tiles, texture_, framebuffers_[job.layer].id());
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
