#include "render/shadows/shadow_plan.h"

#include <algorithm>

#include "scene/lights.h"
#include "settings/techniques.h"

namespace gnomon {
namespace {

/// Bounds all but the unusually large boxes: a town, without the plain that it stands on.
Bounds detailed_region(std::vector<Bounds> boxes) {
    constexpr float most_times_typical = 4;
    std::ranges::sort(boxes, {}, &Bounds::diagonal);
    const float typical = boxes[boxes.size() * 3 / 4].diagonal();  // The upper quartile.
    Bounds region;
    for (const Bounds& box : boxes) {
        if (box.diagonal() <= most_times_typical * typical) region.add(box);
    }
    return region;
}

std::vector<Bounds> scene_map_regions(const Frame& frame, const std::vector<Bounds>& boxes) {
    if (!frame.mask_is_stale) return {frame.scene->motion_bounds};
    Bounds whole;
    for (const Bounds& box : boxes) whole.add(box);
    const Bounds detailed = detailed_region(boxes);
    if (detailed.diagonal() > whole.diagonal() / 2) return {whole};
    return {detailed, whole};
}

glsl::CascadeUniforms cascade_uniforms(const Cascade& cascade) {
    const ShadowView& view = cascade.view;
    return {.corner = view.corner,
            .texel_size = static_cast<float>(view.texel_size),
            .sigma = static_cast<float>(view.sigma),
            .depth_centre = static_cast<float>((view.receiver_near_z + view.far_z) / 2),
            .depth_scale = static_cast<float>(2 / (view.far_z - view.receiver_near_z)),
            .near_depth = view.near_depth(),
            .limit = static_cast<float>(cascade.limit)};
}

void place_maps(MapSet& maps, const Frame& frame) {
    const ShadowSettings& settings = frame.shadow;
    maps.static_casters = frame.shadowmask.mode != MaskMode::always;
    if (settings.uses_pages()) {
        maps.has_pages = true;
        maps.has_dynamic_pages =
            settings.dynamic_distance > settings.max_distance && frame.scene->has_dynamic_instances();
        maps.picture_height = frame.size.y;
        maps.scene_size = frame.scene->bounds.diagonal();
        return;
    }
    maps.cascades = fit_cascades(maps.light, maps.viewpoint, settings);
    for (Cascade& cascade : maps.cascades)
        cascade.view.casters = maps.static_casters ? Casters::all : Casters::dynamic_only;
}

}  // namespace

std::vector<ShadowView> MapSet::views() const {
    std::vector<ShadowView> all(cascades.size());
    std::ranges::transform(cascades, all.begin(), &Cascade::view);
    return all;
}

glsl::ShadowUniforms MapSet::uniforms() const {
    const Biases biases = biases_of(settings);
    glsl::ShadowUniforms block{.light_from_scene = dmat4(light.light_from_scene),
                               .eye = viewpoint.eye,
                               .max_distance = static_cast<float>(settings.max_distance),
                               .forward = viewpoint.forward,
                               .fade = static_cast<float>(settings.fade),
                               .cascade_blend = static_cast<float>(settings.cascade_blend),
                               .cascade_count = static_cast<int>(cascades.size()),
                               .resolution = settings.resolution,
                               .orthographic = viewpoint.orthographic ? 1 : 0,
                               .depth_bias = static_cast<float>(biases.depth_bias),
                               .normal_bias = static_cast<float>(biases.normal_bias),
                               .moment_bias = static_cast<float>(biases.moment_bias),
                               .bleed = static_cast<float>(biases.bleed),
                               .sun_radius = static_cast<float>(light.sun_radius),
                               .widest_penumbra = static_cast<float>(light.widest_penumbra),
                               .nearest_caster_z = light.bounds.min.z,
                               .dynamic_distance = static_cast<float>(settings.dynamic_distance)};
    for (int i = 0; i < glsl::max_cascades && !cascades.empty(); ++i) {
        const Cascade& cascade = cascades[std::min<size_t>(i, cascades.size() - 1)];
        block.cascades[i] = cascade_uniforms(cascade);
        block.distant_caster_z[i] = static_cast<float>(cascade.distant_caster_z.value_or(glsl::no_distant_casters));
    }
    return block;
}

ShadowPlan plan_shadows(const Frame& frame, const std::vector<Bounds>& boxes) {
    ShadowPlan plan;
    const Light* sun = find_sun(frame.lights);
    MapSet& realtime = plan.realtime;
    // Lamps read the biases and the fade from these too.
    realtime = {frame.shadow, {}, frame.cascade_viewpoint.value_or(frame.viewpoint)};
    if (!frame.shadow.uses_pages()) realtime.settings.dynamic_distance = 0;
    if (sun == nullptr || boxes.empty()) return plan;

    realtime.light = light_space_of(*sun, boxes);
    if (!sun->cast_shadows) return plan;
    if (has_realtime_shadows(frame)) {
        plan.mode = frame.shadowmask.mode;
        place_maps(realtime, frame);
    }

    const bool mask_is_read = plan.mode != MaskMode::off || frame.view == View::shadowmask;
    const bool mask_exists = frame.mask_is_stale || (frame.baked && frame.baked->has_mask);
    if (!mask_is_read || !mask_exists || sun->bake != LightBake::indirect) return plan;
    plan.static_mask = frame.mask_is_stale ? MaskSource::scene_maps : MaskSource::lightmap;
    if (frame.mask_is_stale || !frame.scene->motion_bounds.empty()) {
        plan.dynamic_mask = MaskSource::scene_maps;
        MapSet& maps = plan.scene_maps;
        maps.settings.layout = ShadowLayout::cascades;
        maps.settings.kernel = frame.shadow.kernel;
        maps.cascades = fit_regions(realtime.light, scene_map_regions(frame, boxes), maps.settings);
        for (Cascade& map : maps.cascades) map.view.casters = Casters::static_only;
    }
    return plan;
}

}  // namespace gnomon
