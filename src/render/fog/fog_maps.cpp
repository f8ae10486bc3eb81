#include "render/fog/fog_maps.h"

#include <algorithm>

namespace gnomon {
namespace {

constexpr int depth_steps = 16;  // Across the fog's radius. The range moves by whole steps, so that a map can be kept.
constexpr int empty_border = 2;  // Texels round a map.
constexpr double inner_share = 0.1;  // Of the fog's radius, for the finer map.

}  // namespace

std::vector<ShadowView> fit_fog_maps(const LightSpace& light, const Viewpoint& viewpoint, double length,
                                     int resolution) {
    const double ahead = viewpoint.orthographic ? length / 2 : 0;
    const dvec3 centre = light.light_from_world * (viewpoint.eye + ahead * viewpoint.forward);
    const double radius = viewpoint.orthographic ? glm::length(dvec3(viewpoint.half_size, ahead)) : length;

    std::vector views{view_of(shadows::fit_sphere(light, centre, radius, resolution, empty_border))};
    const ShadowView inner =
        view_of(shadows::fit_sphere(light, centre, inner_share * radius, resolution, empty_border));
    if (!viewpoint.orthographic && inner.texel_size < views.front().texel_size / 2) views.insert(views.begin(), inner);

    // The receivers are the fog, not surfaces. Nearer casters are pancaked, and still lie before all of it.
    const double step = radius / depth_steps;
    const double middle = std::round(centre.z / step) * step;
    const double margin = empty_border * views.back().texel_size;
    const auto within_fog = [&](double z) { return std::clamp(z, middle - radius - step, middle + radius + step); };
    for (ShadowView& view : views) {
        view.near_z = view.receiver_near_z = within_fog(light.bounds.min.z) - margin;
        view.far_z = within_fog(light.bounds.max.z) + margin;
    }
    return views;
}

}  // namespace gnomon
