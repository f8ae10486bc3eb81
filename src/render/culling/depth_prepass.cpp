#include "render/culling/depth_prepass.h"

#include <algorithm>

#include "render/culling/frustum.h"

namespace gnomon {
namespace {

VisibleClusters in_frustum(const Frame& frame, const GpuMeshes& meshes, const GpuMaterials& materials) {
    VisibleClusters visible{&meshes};
    for (const Cluster* cluster : clusters_in_view(meshes, frame.viewpoint)) {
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

const VisibleSet& DepthPrepass::update(PassContext& context, const Frame& frame, GpuScene& scene,
                                       const PictureTarget& target) {
    const Inputs inputs{frame.viewpoint,
                        frame.size,
                        target.samples(),
                        frame.view,
                        frame.linear,
                        frame.render.culling,
                        scene.statics.version(),
                        scene.dynamics.version(),
                        context.programs.generation()};
    if (inputs == inputs_ && visible_ && frame.shadow.cache) return *visible_;
    inputs_.reset();
    visible_ = draw(context, frame, scene, target);
    visible_->version = ++version_;
    inputs_ = inputs;
    return *visible_;
}

VisibleSet DepthPrepass::draw(PassContext& context, const Frame& frame, GpuScene& scene, const PictureTarget& target) {
    const gl::PassTimer::Scope scope(context.timer, "depth");
    VisibleSet visible{in_frustum(frame, scene.statics, scene.materials),
                       in_frustum(frame, scene.dynamics, scene.materials)};
    gl::apply({.framebuffer = target.depth_framebuffer(), .size = frame.size, .depth_test = GL_GREATER});
    const float farthest = 0;
    glClearBufferfv(GL_DEPTH, 0, &farthest);
    DepthPass pass{context, scene.materials, projection_of(frame.viewpoint), target.samples(), true};
    pass.dithers = frame.view == View::shaded;
    for (const VisibleClusters* each : {&visible.dynamics, &visible.statics}) pass.draw(*each->meshes, each->opaque);
    // No sorting order is right for blended foliage, so its fully opaque texels go into the depth too.
    pass.opaque_texels_only = true;
    for (const VisibleClusters* each : {&visible.dynamics, &visible.statics}) {
        ClusterList foliage = each->blended;
        std::erase_if(foliage, [&](const Cluster* cluster) {
            return !has_opaque_texels(*cluster, scene.materials[cluster->material]);
        });
        pass.draw(*each->meshes, foliage);
    }
    if (!context.culls_triangles || !TriangleCuller::can_cull(scene.statics)) return visible;
    culler_.take_depth(pass, target.depth(), {ivec2(0), frame.size}, 0, 2e-7F);
    visible.statics.culled = &culler_.cull(pass, scene.statics, visible.statics.opaque, GpuMeshes::Stream::vertices);
    return visible;
}

}  // namespace gnomon
