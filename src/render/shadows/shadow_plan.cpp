#include "render/shadows/shadow_plan.h"

#include <algorithm>

#include "render/culling/depth_blocks.h"
#include "scene/lights.h"

namespace gnomon {
namespace {

/// Round all but the largest few boxes: a town without the plain that it stands on.
Bounds detailed_region(std::vector<Bounds> boxes) {
    std::ranges::sort(boxes, {}, &Bounds::diagonal);
    const float typical = boxes[boxes.size() * 3 / 4].diagonal();
    Bounds region;
    for (const Bounds& box : boxes) {
        if (box.diagonal() <= 4 * typical) region.add(box);
    }
    return region;
}

std::vector<Bounds> overview_regions(const Frame& frame, const std::vector<Bounds>& boxes) {
    if (!frame.mask_is_stale) return {frame.scene->motion_bounds};
    Bounds whole;
    for (const Bounds& box : boxes) whole.add(box);
    const Bounds detailed = detailed_region(boxes);
    if (detailed.diagonal() > whole.diagonal() / 2) return {whole};
    return {detailed, whole};
}

}  // namespace

ShadowPlan plan_shadows(const Frame& frame, const GpuScene& scene) {
    ShadowPlan plan;
    const Light* sun = find_sun(frame.lights);
    if (sun == nullptr || scene.boxes.empty()) return plan;

    const SunView view = sun_view(*sun, scene.boxes);
    if (technique_named(frame.shadow.technique).storage != MapStorage::none) plan.mode = frame.shadowmask.mode;
    plan.cascades = {.settings = frame.shadow,
                     .layout = {view.light_from_scene},
                     .viewpoint = frame.cascade_viewpoint.value_or(frame.viewpoint),
                     .static_casters = plan.mode != MaskMode::always,
                     .culls_hidden = culls_hidden_clusters(frame.render)};
    if (plan.mode != MaskMode::baked_only)
        plan.cascades.layout = fit_cascades(view, plan.cascades.viewpoint, frame.shadow);

    const bool mask_is_read = plan.mode != MaskMode::off || frame.view == View::shadowmask;
    const bool mask_exists = frame.mask_is_stale || (frame.baked && frame.baked->has_mask);
    if (!mask_is_read || !mask_exists || sun->bake != LightBake::indirect) return plan;
    plan.static_mask = frame.mask_is_stale ? LightSource::overview : LightSource::lightmap;
    if (frame.mask_is_stale || !frame.scene->motion_bounds.empty()) {
        plan.dynamic_mask = LightSource::overview;
        plan.overview.dynamic_casters = false;
        plan.overview.settings.kernel = frame.shadow.kernel;
        plan.overview.layout = fit_regions(view, overview_regions(frame, scene.boxes), plan.overview.settings);
    }
    return plan;
}

}  // namespace gnomon
