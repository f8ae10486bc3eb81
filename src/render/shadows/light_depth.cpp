#include "render/shadows/light_depth.h"

#include <algorithm>
#include <map>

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

gl::RasterState depth_state(const ViewJob& job) {
    return {job.depth.framebuffer(job.layer), ivec2(job.view.resolution), job.region(), GL_LESS};
}

}  // namespace

void clear_light_depth(const ViewJob& job) {
    const gl::Rectangle box = job.region();
    const float farthest = 1;
    // Clearing a whole attachment is several times faster for each texel.
    if (4 * box.size().x * box.size().y > job.view.resolution * job.view.resolution) {
        gl::apply({.framebuffer = job.depth.framebuffer(job.layer), .size = ivec2(job.view.resolution)});
        return gl::clear_depth(farthest);
    }
    glClearTexSubImage(job.depth.id(), 0, box.low.x, box.low.y, job.layer, box.size().x, box.size().y, 1,
                       GL_DEPTH_COMPONENT, GL_FLOAT, &farthest);
}

void draw_light_depth(const ViewJob& job, const GpuMeshes& meshes) {
    const ClusterList casters = job.casters(meshes, CasterKind::depth);
    if (casters.empty()) return;
    gl::apply(depth_state(job));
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
        const bool is_solid = drawn_opacity(job.scene.materials[cluster->material]).is_solid();
        (is_solid ? (is_large ? large : small) : cut_outs).push_back(cluster);
    }
    draw_for_sun(pass, job.view, meshes, large);
    if (small.size() + cut_outs.size() >= fewest_clusters) {
        TriangleCuller& culler = job.context.caster_culler;
        const float slack = job.format.pages ? 2e-5F : 0.002F;  // A page's range is far longer.
        culler.take_depth(pass, job.depth, job.region(), job.layer, slack);
        pass.culled_positions = &culler.cull(pass, meshes, small, GpuMeshes::Stream::positions);
        pass.culled_vertices = &culler.cull(pass, meshes, cut_outs, GpuMeshes::Stream::vertices);
        gl::apply(depth_state(job));
    }
    for (const ClusterList* rest : {&small, &cut_outs}) draw_for_sun(pass, job.view, meshes, *rest);
}

bool draw_see_through_depth(const ViewJob& job, const GpuMeshes& meshes) {
    ClusterList casters = job.casters(meshes, CasterKind::translucent);
    std::ranges::copy(job.casters(meshes, CasterKind::glass), std::back_inserter(casters));
    if (casters.empty()) return false;
    gl::apply(depth_state(job));
    gl::set_enabled(GL_DEPTH_CLAMP, job.view.clamps_depth());
    const gl::ShadowDrawing counted;
    DepthPass{job.context, job.scene.materials, job.view.projection()}.draw_solid(meshes, casters);
    return true;
}

}  // namespace gnomon
