#include "render/shadows/view_job.h"

namespace gnomon {

ClusterList ViewJob::casters(const GpuMeshes& meshes, CasterKind kind) const {
    const bool is_glass = kind == CasterKind::glass, is_translucent = kind == CasterKind::translucent;
    const bool dithers = format.holds_raw_depth();
    if (view.casters == (&meshes == &scene.statics ? Casters::dynamic_only : Casters::static_only)) return {};
    if ((is_glass && !scene.caster_kinds.glass) || (is_translucent && (dithers || !scene.caster_kinds.translucent)))
        return {};
    const auto reaches_tiles = [&, pad = vec2(format.margin())](const Bounds& bounds) {
        const Bounds box = view.footprint(bounds);
        // Glass tints the light however far before the view it lies.
        return box.min.z < view.far_z && (is_glass || view.pancakes || box.max.z >= view.near_z) &&
               tiles.touches_box(vec2(box.min) - pad, vec2(box.max) + pad, box.min.z);
    };
    return meshes.select(reaches_tiles, [&](const Cluster& cluster) {
        const Material& material = scene.materials[cluster.material];
        const ShadowOpacity rule = drawn_opacity(material);
        if (!cluster.casts_shadows || rule.opacity == 0 || material.is_glass() != is_glass) return false;
        // A blended texture has both opaque and translucent parts.
        return is_translucent ? rule.is_translucent() : is_glass || dithers || rule.opacity >= 1;
    });
}

bool ViewJob::has_casters(CasterKind kind) const {
    return !casters(scene.statics, kind).empty() || !casters(scene.dynamics, kind).empty();
}

void ViewJob::bind() const {
    gl::unbind_framebuffer();
    depth.bind(glsl::light_depth_unit);
    context.view_block.set_uniform_block(
        glsl::view_block, glsl::ViewUniforms{.layer = layer,
                                             .resolution = view.resolution,
                                             .near_depth = near_depth,
                                             .moment_bias = static_cast<float>(format.packed_moment_bias),
                                             .depth_scale = depth_scale,
                                             .box_centre = outputs.front().box_centre});
}

void ViewJob::blend_casters(CasterKind kind, const gl::Texture& target, gl::Defines defines) const {
    const bool is_glass = kind == CasterKind::glass;
    gl::apply({.framebuffer = target.framebuffer(),
               .size = ivec2(view.resolution),
               .scissor = region(),
               .depth_clamp = is_glass ? !view.lamp : view.clamps_depth(),
               .blend = is_glass ? gl::Blend::multiply : gl::Blend::add});
    gl::clear_color(is_glass ? vec4(1, 1, 1, 0) : vec4(0));

    defines.set("GLASS", is_glass).set("TRANSLUCENT", true).set("RADIAL_DEPTH", view.lamp.has_value());
    defines.set("TRANSMISSION_TESTED", false).set("KEEPS_COVERAGE", false);
    const char* shader = is_glass ? "glass/casters.frag" : "shadows/translucent_casters.frag";
    gl::ProgramVariants programs(context.programs, {{"scene/depth.vert", shader}, defines});
    const Projection projection = view.projection();
    const gl::ShadowDrawing counted;
    for (const GpuMeshes* meshes : {&scene.statics, &scene.dynamics}) {
        for_each_material(casters(*meshes, kind), [&](ClusterSpan run) {
            const int index = run.front()->material;
            const Material& material = scene.materials[index];
            programs.use({{"INSTANCED", meshes->is_instanced()},
                          {"ALPHA_TESTED", !is_glass && shadow_opacity(material).reads_alpha()},
                          {"BASE_COLOR_TEXTURE", is_glass && material.base_color_texture.image},
                          {"TRANSMISSION_TEXTURE", is_glass && material.transmission_texture.image}});
            projection.apply();
            is_glass ? scene.materials.bind(index, 1) : scene.materials.bind_for_alpha_test(index);
            meshes->draw(run);
        });
    }
    gl::unbind_framebuffer();
}

void ViewJob::dispatch(std::span<const glsl::FilterTile> some, int groups) const {
    constexpr size_t most_tiles = 1024;  // Windows resets a GPU that spends two seconds on one submission.
    glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);  // The last frame may still be sampling the target.
    for (size_t first = 0; first < some.size(); first += most_tiles) {
        if (first > 0) glFlush();
        const size_t count = std::min(some.size() - first, most_tiles);
        context.tiles.upload_bytes(std::as_bytes(some.subspan(first, count)));
        context.tiles.bind(GL_SHADER_STORAGE_BUFFER, glsl::tiles_buffer);
        glDispatchCompute(groups, groups, static_cast<GLuint>(count));
    }
    glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT);
}

}  // namespace gnomon
