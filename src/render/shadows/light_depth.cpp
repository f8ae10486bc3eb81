#include "render/shadows/light_depth.h"

#include <algorithm>
#include <array>
#include <map>

#include "render/culling/depth_blocks.h"
#include "render/uniforms.h"

namespace gnomon {
namespace {

// Texels by which a caster's level of detail may stray. More shows as acne; less leaves triangles that cover no sample.
constexpr double caster_tolerance = 0.15;

/// Removes and returns the clusters to draw first: those that cover the most area for their triangles. Where occlusion
/// culling would not pay for its read-back, that is all of them.
ClusterList take_occluders(ClusterList& casters, const ViewJob& job) {
    constexpr size_t fewest_indices = 30'000;
    constexpr size_t indices_per_occluder_index = 8;
    size_t total = 0;
    for (const Cluster* cluster : casters) total += cluster->indices.count;
    if (!job.occlusion_culling || total < fewest_indices) return std::exchange(casters, {});

    std::vector<std::pair<float, const Cluster*>> ranked;
    for (const Cluster* cluster : casters) {
        const vec3 size = job.view.footprint(cluster->bounds).size();
        ranked.emplace_back(-size.x * size.y / static_cast<float>(cluster->indices.count), cluster);
    }
    std::ranges::sort(ranked);
    ClusterList occluders;
    casters.clear();
    size_t taken = 0;
    for (const auto& [rank, cluster] : ranked) {
        (taken < total / indices_per_occluder_index ? occluders : casters).push_back(cluster);
        taken += cluster->indices.count;
    }
    for (ClusterList* list : {&occluders, &casters}) std::ranges::sort(*list);  // By material again.
    return occluders;
}

/// Whether a cluster lies behind everything that is drawn in its part of the rectangle.
bool is_occluded(const Cluster& cluster, const ViewJob& job, const gl::Rectangle& box, const Image<DepthBlock>& drawn) {
    const ShadowView& view = job.view;
    const Bounds footprint = view.footprint(cluster.bounds);
    // For rounding, in the rasteriser and in the buffer. It is a share of the depth range, which is far longer for
    // pages.
    const double slack = job.format.pages ? 1e-4 : 0.002;
    const double nearest = (footprint.min.z - view.near_z) / (view.far_z - view.near_z) - slack;
    const auto block_at = [&](const vec2& texel) {
        const vec2 block = (texel - vec2(box.low)) / static_cast<float>(glsl::depth_block_size);
        return ivec2(glm::clamp(block, vec2(0), vec2(drawn.size() - 1)));
    };
    const ivec2 low = block_at(vec2(footprint.min) - 1.0F);
    const ivec2 high = block_at(vec2(footprint.max) + 1.0F);
    for (int y = low.y; y <= high.y; ++y) {
        for (int x = low.x; x <= high.x; ++x) {
            if (nearest <= drawn.at(x, y).greatest) return false;
        }
    }
    return true;
}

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
void draw_casters(const ViewJob& job, const gl::RasterState& state, const GpuMeshes& meshes,
                  const ClusterList& casters) {
    const ShadowView& view = job.view;
    DepthPass pass{job.context, job.scene.materials, view.projection(), job.format.samples};
    pass.tolerance = static_cast<float>(caster_tolerance * view.texel_size);
    gl::apply(state);
    if (view.lamp) return draw_for_lamp(pass, view, meshes, casters);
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
    glClearNamedFramebufferfv(framebuffers_[layer].id(), GL_DEPTH, 0, &farthest);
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
    ClusterList casters = job.casters(meshes, tiles, false);
    if (casters.empty()) return;
    const gl::Rectangle box = tiles.bounds(job.margin());
    const gl::RasterState state{.framebuffer = framebuffers_[job.layer].id(),
                                .size = texture_.shape().size,
                                .scissor = box,
                                .depth_test = GL_LESS};
    draw_casters(job, state, meshes, take_occluders(casters, job));
    if (casters.empty()) return;
    const Image<DepthBlock> drawn = read_depth_blocks(job.context, texture_, box, job.layer);
    std::erase_if(casters, [&](const Cluster* cluster) { return is_occluded(*cluster, job, box, drawn); });
    draw_casters(job, state, meshes, casters);
}

}  // namespace gnomon
