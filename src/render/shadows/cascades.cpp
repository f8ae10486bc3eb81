#include "render/shadows/cascades.h"

#include <algorithm>

#include "settings/techniques.h"

namespace gnomon {
namespace {

/// See shaders/shadows/soft_lookup.glsl. A caster is distant once its penumbra is two of the last cascade's texels.
void leave_out_distant_casters(std::vector<Cascade>& cascades, double sun_radius) {
    const double resolved_from = 2 * cascades.back().view.texel_size / std::max(sun_radius, 1e-9);
    for (Cascade& cascade : std::span(cascades).first(cascades.size() - 1)) {
        ShadowView& view = cascade.view;
        const double kept = std::max(resolved_from, 2 * (view.far_z - view.receiver_near_z));
        if (view.receiver_near_z - kept <= view.near_z) continue;
        view.near_z = view.receiver_near_z - kept;
        view.pancakes = false;
        cascade.distant_caster_z = view.near_z + kept / 2;  // The two ranges overlap, so that no caster falls between.
    }
}

}  // namespace

shadows::Settings library_settings(const ShadowSettings& settings) {
    const Biases biases = biases_of(settings);
    return {.resolution = settings.resolution,
            .samples = settings.samples,
            .cascades = settings.cascades,
            .max_distance = settings.max_distance,
            .fade = settings.fade,
            .depth_bias = biases.depth_bias,
            .normal_bias = biases.normal_bias,
            .moment_bias = biases.moment_bias,
            .bleed = biases.bleed,
            .blur = settings.blur,
            .split = settings.split,
            .cascade_blend = settings.cascade_blend};
}

std::vector<Cascade> fit_cascades(const LightSpace& light, const Viewpoint& viewpoint, const ShadowSettings& settings) {
    const bool is_soft = settings.technique->soft;
    const shadows::Camera camera{viewpoint.eye, viewpoint.forward, viewpoint.half_size, viewpoint.orthographic};
    std::vector<Cascade> cascades;
    for (const shadows::Map& map : shadows::fit_cascades(library_settings(settings), light, camera,
                                                         is_soft ? glsl::max_soft_radius : settings.blur / 2)) {
        cascades.push_back({view_of(map), map.limit});
        if (is_soft) cascades.back().view.near_z = map.nearest_caster_z;  // A blocker search needs their true depth.
    }
    if (is_soft) leave_out_distant_casters(cascades, light.sun_radius);
    return cascades;
}

}  // namespace gnomon
