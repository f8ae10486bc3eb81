#include "render/forward/surface_programs.h"

#include <algorithm>

#include "gl/device.h"
#include "render/culling/frustum.h"
#include "settings/shadow_layout.h"

namespace gnomon {
namespace {

/// Where a cluster lies: within one cascade and clear of its blend band (that cascade's index), or one of these.
enum Zone : int { before_fade = glsl::max_cascades, anywhere, past_fade };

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

int SurfacePrograms::place_of(const Cluster& cluster) const {
    const ShadowPlan& plan = job_.plan;
    if (plan.mode != MaskMode::distance || job_.frame.view == View::shadowmask) return anywhere;
    const double depth = glm::dot(dvec3(cluster.bounds.centre()) - plan.viewpoint.eye, plan.viewpoint.forward);
    const double half_depth = glm::dot(dvec3(cluster.bounds.size()), glm::abs(plan.viewpoint.forward)) / 2;
    if (depth - half_depth > plan.settings.max_distance) return past_fade;
    const bool is_before = depth + half_depth < plan.settings.max_distance * (1 - plan.settings.fade);
    return is_before && (plan.cascades.empty() || !job_.frame.cascade_viewpoint) ? before_fade : anywhere;
}

int SurfacePrograms::any_zone() {
    return anywhere;
}

int SurfacePrograms::zone_of(const Cluster& cluster) const {
    if (!gl::profile().specialised_programs || job_.frame.view != View::shaded) return anywhere;
    const int place = place_of(cluster);
    if (place != before_fade) return place;
    return only_cascade(job_.plan.cascades, cluster.bounds, job_.plan.viewpoint, job_.plan.settings).value_or(place);
}

bool SurfacePrograms::casts_dynamic_shadows(int zone) const {
    const ShadowSettings& settings = job_.plan.settings;
    const bool reach_past_fade = settings.uses_pages() && dynamic_distance_of(settings) > settings.max_distance;
    return job_.frame.scene->has_dynamic_instances() &&
           (job_.lights.lamps_have_pages || (job_.plan.has_realtime_pages() && (zone != past_fade || reach_past_fade)));
}

bool SurfacePrograms::reads_pages(const GpuMeshes& meshes, const Cluster& cluster) const {
    const int place = place_of(cluster);
    const MaskSource mask = &meshes == &job_.scene.dynamics ? job_.plan.dynamic_mask : job_.plan.static_mask;
    return job_.lights.lamps_have_pages || casts_dynamic_shadows(place) ||
           (job_.plan.has_realtime_pages() && place != past_fade) ||
           (mask == MaskSource::pages && place != before_fade);
}

/// What marking and shading must agree on.
SurfaceVariant SurfacePrograms::shadow_part(const GpuMeshes& meshes, int zone, bool is_blended) const {
    const Frame& frame = job_.frame;
    const LiveLights& lights = job_.lights;
    const bool is_dynamic = &meshes == &job_.scene.dynamics;
    MaskSource mask = is_dynamic ? job_.plan.dynamic_mask : job_.plan.static_mask;
    // Before the fade, only the search for corners reads the mask.
    if (zone <= before_fade && (pass_ != SurfacePass::mark || mask != MaskSource::lightmap)) mask = MaskSource::none;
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
        .dynamic_casters = casts_dynamic_shadows(zone),
        .corners = maps_.pages && !is_dynamic && !is_blended && pass_ != SurfacePass::mark_searches,
        .instanced = meshes.is_instanced(),
        .lightmap_table = !meshes.lightmap_table.empty(),
        .before_fade = zone <= before_fade,
        .past_fade = zone == past_fade,
        .one_cascade = zone < before_fade && pass_ == SurfacePass::shade,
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

void SurfacePrograms::use(const GpuMeshes& meshes, ClusterSpan run, int zone, bool is_blended) const {
    SurfaceVariant variant = shadow_part(meshes, zone, is_blended);
    if (pass_ == SurfacePass::shade) add_shading(variant, meshes, run);
    job_.programs.use(job_.context.programs, variant);
    projection_.apply();
    if (variant.one_cascade) glUniform1i(2, zone);
    const int material = run.front()->material;
    if (pass_ == SurfacePass::shade && job_.frame.view == View::shaded) {
        const int anisotropy = job_.frame.render.anisotropy;
        job_.scene.materials.bind(material, job_.context.samplers,
                                  anisotropy > 0 ? anisotropy : gl::profile().anisotropy);
    }
    gl::set_enabled(GL_CULL_FACE, !job_.scene.materials[material].double_sided);
}

}  // namespace gnomon
