#include "render/forward/surface_programs.h"

#include <algorithm>

#include "gl/device.h"
#include "settings/settings_table.h"

namespace gnomon {
namespace {

View drawn_view(const Frame& frame) {
    if (shows_fog(frame.view)) return View::fog;
    if (frame.view == View::pages) return View::cascades;  // Either shows the layout that is in use.
    return frame.view == View::reference || frame.view == View::error ? View::visibility : frame.view;
}

/// The modes' constants are those of lib/shadowmask.glsl, which has the scene file's names for them.
std::string constant_of(MaskMode mode) {
    return fmt::format("shadowmask_{}", mask_mode_names()[static_cast<size_t>(mode)]);
}

bool casts_dynamic_shadows(const SurfaceJob& job) {
    return job.frame.scene->has_dynamic_instances() && (job.lights.lamps_have_pages || job.plan.has_realtime_pages());
}

/// With the macros that all surfaces of a frame share.
gl::ProgramKey surface_program(const SurfaceJob& job, SurfacePass pass) {
    const Frame& frame = job.frame;
    const LiveLights& lights = job.lights;
    const ShadowSettings no_maps{.technique = "off", .layout = ShadowLayout::cascades};
    const ShadowSettings pages = job.has_pages ? job.plan.page_settings() : no_maps;
    const bool multisampled = job.target.samples() > 1;

    gl::Defines defines = lookup_defines(job.plan.cascades.empty() ? pages : frame.shadow);
    defines.set("MARKING", pass == SurfacePass::mark).set("SHOWS_MASK", frame.view == View::shadowmask);
    defines.set("MULTISAMPLED", multisampled).set("CORNER_SAMPLER", multisampled ? "sampler2DMS" : "sampler2D");
    defines.set("LAMPS", !lights.lamps.empty()).set("DIRECTIONAL_LAMPS", lights.has_directional_lamps);
    defines.set("SHOWS_LAMP", shows_lamp(frame)).set("MASK_MODE", constant_of(job.plan.mode));
    defines.set("LAMP_MASK_MODE", constant_of(lights.lamps_have_pages ? frame.shadowmask.mode : MaskMode::baked_only));
    defines.set("DYNAMIC_CASTERS", casts_dynamic_shadows(job)).set("GLASS_CASTERS", job.scene.caster_kinds.glass);
    if (pass == SurfacePass::mark)
        return {{"forward/forward.vert", "pages/mark.frag"}, defines.set("SKY_IMAGE", false).set("BICUBIC", false)};

    defines.set("BICUBIC", frame.render.lightmap_filter == LightmapFilter::bicubic)
        .set("TRACED", frame.traced != nullptr);
    const char* shader = frame.view == View::shaded ? "forward/forward.frag" : "debug/views.frag";
    return {{"forward/forward.vert", shader}, job.with_picture_macros(defines)};
}

}  // namespace

bool SurfaceJob::reads_pages(const GpuMeshes& meshes, const Cluster& cluster) const {
    if (lights.lamps_have_pages || casts_dynamic_shadows(*this)) return true;
    const double depth = glm::dot(dvec3(cluster.bounds.centre()) - plan.viewpoint.eye, plan.viewpoint.forward);
    const double half_depth = glm::dot(dvec3(cluster.bounds.size()), glm::abs(plan.viewpoint.forward)) / 2;
    const bool fades = plan.mode == MaskMode::distance && frame.view != View::shadowmask;
    const bool is_past_fade = fades && depth - half_depth > plan.settings.max_distance;
    const bool is_before_fade = fades && depth + half_depth < plan.settings.max_distance * (1 - plan.settings.fade) &&
                                (plan.cascades.empty() || !frame.cascade_viewpoint);
    const MaskSource mask = &meshes == &scene.dynamics ? plan.dynamic_mask : plan.static_mask;
    return (plan.has_realtime_pages() && !is_past_fade) || (mask == MaskSource::pages && !is_before_fade);
}

gl::Defines SurfaceJob::with_picture_macros(gl::Defines defines) const {
    defines.select("VIEW", view_names()[static_cast<size_t>(drawn_view(frame))]);
    defines.select("TONE_CURVE", tone_curve_names()[static_cast<size_t>(frame.render.tone_curve)]);
    return fog.added_to(defines.set("SKY_IMAGE", frame.sky.image != nullptr).set("TONE_MAPPED", !frame.linear));
}

SurfacePrograms::SurfacePrograms(const SurfaceJob& job, SurfacePass pass)
    : job_(job),
      shades_(pass == SurfacePass::shade),
      projection_(projection_of(job.frame.viewpoint)),
      programs_(job.context.programs, surface_program(job, pass)) {}

void SurfacePrograms::use(const GpuMeshes& meshes, ClusterSpan run, bool is_blended) {
    const BakedLighting* baked = job_.frame.baked.get();
    const bool is_dynamic = &meshes == &job_.scene.dynamics;
    const bool has_lightmap = baked != nullptr && !is_dynamic && !baked->pages.empty();
    const bool has_probes = baked != nullptr && is_dynamic && !baked->probes.cubes.empty();
    const MaskSource mask = is_dynamic ? job_.plan.dynamic_mask : job_.plan.static_mask;
    const bool has_paged_mask = mask == MaskSource::pages && job_.has_pages;  // With none, nothing reaches the fade.
    const bool has_lamp_masks = job_.lights.lamps_have_masks && has_lightmap;
    const bool has_tints = shades_ && job_.scene.caster_kinds.glass;
    const bool has_cascades = !job_.plan.cascades.empty();

    // Marking and the other views ignore materials, and so need few programs.
    static const Material plain;
    const bool shows_material = shades_ && job_.frame.view == View::shaded;
    const int index = run.front()->material;
    const Material& material = shows_material ? job_.scene.materials[index] : plain;
    const bool is_specular = material.specular > 0 || material.metallic > 0 || material.clearcoat > 0;
    const bool is_baked = shows_material && baked != nullptr;
    const bool shows_directions = is_baked && (material.normal_texture.image || is_specular);

    programs_.use({
        {"INSTANCED", meshes.is_instanced()},
        {"LIGHTMAP_TABLE", !meshes.lightmap_table.empty()},
        {"MASK_FROM_LIGHTMAP", mask == MaskSource::lightmap},
        {"MASK_FROM_PAGES", has_paged_mask},
        {"LAMP_MASKS", has_lamp_masks},
        {"PAGES_BESIDE_CASCADES", job_.has_pages && has_cascades && (job_.lights.lamps_have_pages || has_paged_mask)},
        {"CORNERS", job_.has_pages && !has_cascades && !is_blended},  // See pages/corners.glsl.
        {"DYNAMIC_RECEIVER", is_dynamic},
        {"RECEIVER_CASTS", shades_ || run.front()->shows_in_maps()},
        {"RECEIVER_IS_VEIL", !shades_ && is_veil(job_.scene.materials[index])},
        {"AMBIENT_FROM_LIGHTMAP", shades_ && has_lightmap},
        {"AMBIENT_FROM_PROBES", shades_ && has_probes},
        {"MASK_TINT", has_tints && mask == MaskSource::lightmap && job_.lighting.has_mask_tint() && !job_.frame.traced},
        {"LAMP_TINTS", has_tints && has_lamp_masks && job_.lighting.has_lamp_tints()},
        {"OCCLUDERS", shows_material && job_.has_occluders && (has_lightmap || has_probes)},
        {"VERTEX_COLORS", shows_material && std::ranges::any_of(run, &Cluster::has_colors)},
        {"SCREEN", shows_material && job_.scene.materials.is_screen(index)},
        {"BLENDED", material.alpha_mode == AlphaMode::blend},
        {"GLASS", material.is_glass()},
        {"SPECULAR", is_specular},
        {"CLEARCOAT", material.clearcoat > 0},
        {"REFLECTIONS", is_baked && material.is_glossy() && !baked->reflections.places.empty()},
        {"DIRECTIONAL", shows_directions && job_.lighting.has_directions()},
        {"BASE_COLOR_TEXTURE", material.base_color_texture.image != nullptr},
        {"EMISSION_TEXTURE", material.emission_texture.image != nullptr},
        {"METALLIC_ROUGHNESS_TEXTURE", material.metallic_roughness_texture.image != nullptr},
        {"NORMAL_TEXTURE", material.normal_texture.image != nullptr},
        {"TRANSMISSION_TEXTURE", material.transmission_texture.image != nullptr},
    });
    projection_.apply();
    const int anisotropy = job_.frame.render.anisotropy;
    if (shows_material) job_.scene.materials.bind(index, anisotropy > 0 ? anisotropy : gl::profile().anisotropy);
    gl::set_enabled(GL_CULL_FACE, !job_.scene.materials[index].double_sided);
}

}  // namespace gnomon
