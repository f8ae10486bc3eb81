#include "render/culling/depth_prepass.h"

#include <algorithm>

#include "render/culling/depth_blocks.h"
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

void remove_hidden(ClusterList& clusters, const OcclusionBuffer& occlusion) {
    std::erase_if(clusters, [&](const Cluster* cluster) { return !occlusion.may_show(cluster->bounds); });
}

OcclusionBuffer read_occlusion(PassContext& context, const Frame& frame, const PictureTarget& target) {
    constexpr float slack = 0.002F;  // Rasterised depth strays a little from its triangle's.
    OcclusionBuffer occlusion({projection_of(frame.viewpoint), frame.size, true, slack});
    occlusion.include(occlusion.whole());
    occlusion.read(context, target.depth());
    return occlusion;
}

/// Two-pass occlusion culling: what showed in the last frame is drawn first, and hides most of the rest. The last
/// frame only orders the drawing, and changes no pixel.
OcclusionBuffer draw_in_two_passes(PassContext& context, const Frame& frame, GpuScene& scene,
                                   const PictureTarget& target, const ClusterList& clusters,
                                   const OcclusionBuffer& last) {
    const auto draw = [&](const ClusterList& list, TriangleTest test) {
        DepthPass pass = begin_depth_prepass(context, frame, scene.materials, target);
        if (scene.statics.can_test_triangles()) pass.triangle_test = std::move(test);
        pass.draw(scene.statics, list);
    };
    const auto shows_in = [](const OcclusionBuffer& buffer, const Triangle& triangle) {
        return buffer.may_show(triangle, Winding::any, buffer.whole());
    };
    ClusterList showed, others;
    for (const Cluster* cluster : clusters) (last.may_show(cluster->bounds) ? showed : others).push_back(cluster);
    draw(showed, [&](const Triangle& triangle) { return shows_in(last, triangle); });

    const OcclusionBuffer first = read_occlusion(context, frame, target);
    for (ClusterList* list : {&showed, &others}) remove_hidden(*list, first);
    if (scene.statics.can_test_triangles())
        draw(showed, [&](const Triangle& triangle) { return !shows_in(last, triangle) && shows_in(first, triangle); });
    draw(others, [&](const Triangle& triangle) { return shows_in(first, triangle); });
    return read_occlusion(context, frame, target);
}

}  // namespace

TriangleTest VisibleSet::triangle_test(const GpuMeshes& meshes, const Material& material) const {
    if (!occlusion || !meshes.can_test_triangles()) return {};
    return [&buffer = *occlusion, winding = material.double_sided ? Winding::any : Winding::anticlockwise](
               const Triangle& triangle) { return buffer.may_show(triangle, winding, buffer.whole()); };
}

DepthPass begin_depth_prepass(PassContext& context, const Frame& frame, GpuMaterials& materials,
                              const PictureTarget& target) {
    gl::apply({.framebuffer = target.depth_framebuffer(), .size = frame.size, .depth_test = GL_GREATER});
    return {context, materials, projection_of(frame.viewpoint), target.samples(),
            true,    false,     frame.view == View::shaded};
}

bool has_opaque_texels(const Cluster& cluster, const GpuMaterials& materials) {
    const Material& material = materials[cluster.material];
    if (material.is_glass()) return material.transmission_texture.image && material.alpha_mode == AlphaMode::opaque;
    return material.base_color.a == 1 && !cluster.has_colors;
}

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
    // The forward pass adds some blended surfaces to the depth, which then cannot be reused.
    const auto changes_depth = [&scene](const Cluster* cluster) {
        return has_opaque_texels(*cluster, scene.materials);
    };
    if (std::ranges::none_of(visible_->statics.blended, changes_depth) &&
        std::ranges::none_of(visible_->dynamics.blended, changes_depth)) {
        inputs_ = inputs;
    }
    return *visible_;
}

VisibleSet DepthPrepass::draw(PassContext& context, const Frame& frame, GpuScene& scene, const PictureTarget& target) {
    const gl::PassTimer::Scope scope(context.timer, "depth");
    VisibleSet visible{in_frustum(frame, scene.statics, scene.materials),
                       in_frustum(frame, scene.dynamics, scene.materials)};
    const DepthPass pass = begin_depth_prepass(context, frame, scene.materials, target);
    const float farthest = 0;
    glClearBufferfv(GL_DEPTH, 0, &farthest);
    pass.draw(scene.dynamics, visible.dynamics.opaque);

    const bool culls = uses_occlusion_culling(frame.render);
    if (culls && visible_ && visible_->occlusion) {
        visible.occlusion =
            draw_in_two_passes(context, frame, scene, target, visible.statics.opaque, *visible_->occlusion);
    } else {
        pass.draw(scene.statics, visible.statics.opaque);
        if (culls) visible.occlusion = read_occlusion(context, frame, target);
    }
    if (visible.occlusion) {
        for (ClusterList* clusters :
             {&visible.statics.opaque, &visible.statics.blended, &visible.dynamics.opaque, &visible.dynamics.blended}) {
            remove_hidden(*clusters, *visible.occlusion);
        }
    }
    return visible;
}

}  // namespace gnomon
