#include "render/forward/surface_programs.h"

#include <algorithm>

#include "gl/device.h"
#include "render/culling/frustum.h"

namespace gnomon {
namespace {

View drawn_view(const Frame& frame) {
    if (shows_fog(frame.view)) return View::fog;
    if (frame.view == View::pages) return View::cascades;  // Either shows the layout that is in use.
    return frame.view == View::reference || frame.view == View::error ? View::visibility : frame.view;
}

AmbientSource ambient_source(const Frame& frame, bool is_dynamic) {
    if (!frame.baked) return AmbientSource::open_sky;
    if (is_dynamic) return frame.baked->probes.cubes.empty() ? AmbientSource::open_sky : AmbientSource::probes;
    return frame.baked->pages.empty() ? AmbientSource::open_sky : AmbientSource::lightmap;
}

ShadowVariant maps_variant(const SurfaceJob& job) {
    if (!job.plan.cascades.empty()) return lookup_variant(job.frame.shadow);
    return lookup_variant(job.has_pages ? job.plan.page_settings()
                                        : ShadowSettings{.technique = "off", .layout = ShadowLayout::cascades});
}

}  // namespace

SurfacePrograms::SurfacePrograms(const SurfaceJob& job, SurfacePass pass)
    : job_(job), pass_(pass), projection_(projection_of(job.frame.viewpoint)), maps_(maps_variant(job)) {}

bool SurfacePrograms::casts_dynamic_shadows() const {
    return job_.frame.scene->has_dynamic_instances() &&
           (job_.lights.lamps_have_pages || job_.plan.has_realtime_pages());
}

bool SurfacePrograms::reads_pages(const GpuMeshes& meshes, const Cluster& cluster) const {
    const ShadowPlan& plan = job_.plan;
    if (job_.lights.lamps_have_pages || casts_dynamic_shadows()) return true;
    const double depth = glm::dot(dvec3(cluster.bounds.centre()) - plan.viewpoint.eye, plan.viewpoint.forward);
    const double half_depth = glm::dot(dvec3(cluster.bounds.size()), glm::abs(plan.viewpoint.forward)) / 2;
    const bool fades = plan.mode == MaskMode::distance && job_.frame.view != View::shadowmask;
    const bool is_past_fade = fades && depth - half_depth > plan.settings.max_distance;
    const bool is_before_fade = fades && depth + half_depth < plan.settings.max_distance * (1 - plan.settings.fade) &&
                                (plan.cascades.empty() || !job_.frame.cascade_viewpoint);
    const MaskSource mask = &meshes == &job_.scene.dynamics ? plan.dynamic_mask : plan.static_mask;
    return (plan.has_realtime_pages() && !is_past_fade) || (mask == MaskSource::pages && !is_before_fade);
}

/// What marking and shading must agree on.
SurfaceVariant SurfacePrograms::shadow_part(const GpuMeshes& meshes, bool is_blended) const {
    const Frame& frame = job_.frame;
    const LiveLights& lights = job_.lights;
    const bool is_dynamic = &meshes == &job_.scene.dynamics;
    MaskSource mask = is_dynamic ? job_.plan.dynamic_mask : job_.plan.static_mask;
    if (mask == MaskSource::pages && !job_.has_pages) mask = MaskSource::none;  // Nothing reaches the fade.
    SurfaceVariant variant{
        .pass = pass_,
        .shows_mask = frame.view == View::shadowmask,
        .multisampled = job_.target.samples() > 1,
        .lamps = !lights.lamps.empty(),
        .shows_lamp = shows_lamp(frame),
        .lamp_masks = lights.lamps_have_masks && ambient_source(frame, is_dynamic) == AmbientSource::lightmap,
        .directional_lamps = lights.has_directional_lamps,
        .lamp_mode = lights.lamps_have_pages ? frame.shadowmask.mode : MaskMode::baked_only,
        .shadow = maps_,
        .mode = job_.plan.mode,
        .mask = mask,
        .dynamic_casters = casts_dynamic_shadows(),
        .corners = maps_.pages && !is_dynamic && !is_blended,
        .instanced = meshes.is_instanced(),
        .lightmap_table = !meshes.lightmap_table.empty(),
        .glass_casters = job_.scene.caster_kinds.glass};
    variant.pages_beside_cascades =
        job_.has_pages && !maps_.pages && (lights.lamps_have_pages || mask == MaskSource::pages);
    return variant;
}

void SurfacePrograms::add_shading(SurfaceVariant& variant, const GpuMeshes& meshes, ClusterSpan run) const {
    const Frame& frame = job_.frame;
    variant.view = drawn_view(frame);
    variant.sky_image = frame.sky.image != nullptr;
    variant.tone_mapped = !frame.linear;
    variant.tone_curve = frame.render.tone_curve;
    variant.bicubic = frame.render.lightmap_filter == LightmapFilter::bicubic;
    variant.fog = job_.fog;
    variant.ambient = ambient_source(frame, &meshes == &job_.scene.dynamics);
    variant.traced = frame.traced != nullptr;
    variant.mask_tint = variant.glass_casters && variant.mask == MaskSource::lightmap &&
                        job_.lighting.has_mask_tint() && !variant.traced;
    variant.lamp_tints = variant.glass_casters && variant.lamp_masks && job_.lighting.has_lamp_tints();
    // The other views ignore materials, and so share one program.
    if (frame.view != View::shaded) return;
    const Material& material = job_.scene.materials[run.front()->material];
    variant.vertex_colors = std::ranges::any_of(run, &Cluster::has_colors);
    variant.set_material(material);
    variant.screen = job_.scene.materials.is_screen(run.front()->material);
    variant.reflections = material.is_glossy() && frame.baked && !frame.baked->reflections.places.empty();
    variant.occluders = job_.has_occluders && variant.ambient != AmbientSource::open_sky;
    variant.directional =
        (variant.normal_texture || variant.specular) && frame.baked && find_layer(frame.baked->layers, direction_name);
}

void SurfacePrograms::use(const GpuMeshes& meshes, ClusterSpan run, bool is_blended) const {
    SurfaceVariant variant = shadow_part(meshes, is_blended);
    if (pass_ == SurfacePass::shade) add_shading(variant, meshes, run);
    job_.programs.use(job_.context.programs, variant);
    projection_.apply();
    const int material = run.front()->material;
    if (pass_ == SurfacePass::shade && job_.frame.view == View::shaded) {
        const int anisotropy = job_.frame.render.anisotropy;
        job_.scene.materials.bind(material, job_.context.samplers,
                                  anisotropy > 0 ? anisotropy : gl::profile().anisotropy);
    }
    gl::set_enabled(GL_CULL_FACE, !job_.scene.materials[material].double_sided);
}

}  // namespace gnomon
