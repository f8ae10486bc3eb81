#include "render/culling/depth_prepass.h"

#include <algorithm>

namespace gnomon {
namespace {

/// The rows of the matrix from scene space less the eye to clip space.
std::array<dvec4, 4> clip_rows(const Viewpoint& view) {
    const dvec4 x(view.right / view.half_size.x, 0);
    const dvec4 y(view.up / view.half_size.y, 0);
    const dvec4 to_far_plane = dvec4(-view.forward, view.far_plane) / (view.far_plane - view.near_plane);
    if (view.orthographic) return {x, y, to_far_plane, dvec4(0, 0, 0, 1)};
    return {x, y, to_far_plane * view.near_plane, dvec4(view.forward, 0)};
}

VisibleClusters in_frustum(const Frame& frame, const GpuMeshes& meshes, const GpuMaterials& materials) {
    const auto [x, y, z, w] = clip_rows(frame.viewpoint);
    const std::array<dvec4, 6> planes{w + x, w - x, w + y, w - y, z, w - z};
    const auto is_in_view = [&](const Bounds& box) {
        const dvec4 centre(dvec3(box.centre()) - frame.viewpoint.eye, 1);
        const dvec3 half = dvec3(box.size()) / 2.0;
        return std::ranges::all_of(planes, [&](const dvec4& plane) {
            return glm::dot(plane, centre) + glm::dot(glm::abs(dvec3(plane)), half) >= 0;
        });
    };
    VisibleClusters visible{&meshes};
    for (const Cluster* cluster : meshes.select(is_in_view, [](const Cluster& each) { return each.is_seen; })) {
        const Material& material = materials[cluster->material];
        // The other views draw a blended surface as it casts its shadow: opaque, with an alpha test.
        const bool is_blended =
            frame.view == View::shaded && (material.is_blended() || materials.is_screen(cluster->material));
        const ShadowOpacity rule = shadow_opacity(material);
        if (is_blended ? rule.opacity > 0 : !rule.is_faint())
            (is_blended ? visible.blended : visible.opaque).push_back(cluster);
    }
    return visible;
}

bool has_opaque_texels(const Cluster& cluster, const Material& material) {
    if (material.is_glass()) return material.transmission_texture.image && material.alpha_mode == AlphaMode::opaque;
    return material.base_color.a == 1 && !cluster.has_colors;
}

}  // namespace

Projection projection_of(const Viewpoint& viewpoint) {
    const auto [x, y, z, w] = clip_rows(viewpoint);
    return {glm::transpose(dmat4(x, y, z, w)), viewpoint.eye};
}

bool DepthPrepass::update(PassContext& context, const Frame& frame, GpuScene& scene, const PictureTarget& target,
                          bool is_new_target) {
    const Versions versions{scene.statics.version(), scene.dynamics.version(), context.programs.generation()};
    const std::tuple inputs(frame.viewpoint, frame.view, frame.render.culling, versions);
    if (std::exchange(inputs_, inputs) == inputs && !is_new_target && frame.shadow.cache) return false;

    const gl::PassTimer::Scope scope(context.timer, "depth");
    visible = {in_frustum(frame, scene.statics, scene.materials), in_frustum(frame, scene.dynamics, scene.materials)};
    auto& [statics, dynamics] = visible;
    gl::apply({.framebuffer = target.depth().framebuffer(), .size = frame.size, .depth_test = GL_GREATER});
    gl::clear_depth(0);
    DepthPass pass{context, scene.materials, projection_of(frame.viewpoint), target.samples(), true};
    pass.dithers = frame.view == View::shaded;
    for (const VisibleClusters* each : {&dynamics, &statics}) pass.draw(*each->meshes, each->opaque);
    // No sorting order is right for blended foliage, so its fully opaque texels go into the depth too.
    pass.opaque_texels_only = true;
    for (const VisibleClusters* each : {&dynamics, &statics}) {
        ClusterList foliage = each->blended;
        std::erase_if(foliage, [&](const Cluster* cluster) {
            return !has_opaque_texels(*cluster, scene.materials[cluster->material]);
        });
        pass.draw(*each->meshes, foliage);
    }
    if (context.culls_triangles && TriangleCuller::can_cull(scene.statics)) {
        culler_.take_depth(pass, target.depth(), {ivec2(0), frame.size}, 0, 2e-7F);
        statics.culled = &culler_.cull(pass, scene.statics, statics.opaque, GpuMeshes::Stream::vertices);
    }
    return true;
}

}  // namespace gnomon
