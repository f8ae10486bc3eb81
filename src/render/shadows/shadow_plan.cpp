#include "render/shadows/shadow_plan.h"

#include "scene/light/lights.h"
#include "settings/techniques.h"

namespace gnomon {

ShadowSettings ShadowPlan::page_settings() const {
    // The mask needs its stand-in even where there are no real-time shadows.
    ShadowSettings paged = settings.technique->storage == MapStorage::none ? with_technique(settings, "msm") : settings;
    paged.layout = ShadowLayout::pages;
    if (!technique_uses_key(*paged.technique, "blur")) paged.blur = ShadowSettings().blur;
    return paged;
}

ShadowPlan plan_shadows(const Frame& frame, const std::vector<Bounds>& boxes) {
    ShadowPlan plan{frame.shadow, frame.cascade_viewpoint.value_or(frame.viewpoint)};
    const Light* sun = find_sun(frame.lights);
    if (sun == nullptr || boxes.empty()) return plan;
    plan.light = light_space_of(*sun, boxes);
    plan.light.anchor = plan.light.light_from_world * -frame.scene->origin;  // So the texels lie where an engine's do.
    if (!sun->cast_shadows || shows_lamp(frame) || shows_fog(frame.view)) return plan;

    if (frame.shadowmask.mode != MaskMode::baked_only && frame.shadow.technique->storage != MapStorage::none) {
        plan.mode = frame.shadowmask.mode;
        if (!frame.shadow.uses_pages()) plan.cascades = fit_cascades(plan.light, plan.viewpoint, frame.shadow);
        for (Cascade& cascade : plan.cascades)
            cascade.view.casters = plan.mode == MaskMode::always ? Casters::dynamic_only : Casters::all;
    }

    const bool mask_is_read = plan.mode != MaskMode::off || frame.view == View::shadowmask;
    const bool mask_exists = frame.mask_is_stale || (frame.baked && frame.baked->has_mask);
    if (!mask_is_read || !mask_exists || sun->bake != LightBake::indirect) return plan;
    plan.static_mask = frame.mask_is_stale ? MaskSource::pages : MaskSource::lightmap;
    if (frame.mask_is_stale || frame.scene->has_dynamic_instances()) plan.dynamic_mask = MaskSource::pages;
    return plan;
}

}  // namespace gnomon
