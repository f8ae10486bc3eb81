#include "render/fog/fog_maps.h"

#include <algorithm>

namespace gnomon {
namespace {

constexpr int steps_per_fog_map = 16;  // A map moves by whole steps, so that a moving camera can reuse it for a while.
constexpr int empty_border = 2;        // Texels around a map of the whole scene.
constexpr double inner_share = 0.1;    // Of the fog's radius, for the finer map.

/// Covers a circle of light space, or else the whole scene if that is smaller.
ShadowView view_over(const LightSpace& light, const dvec2& centre, double radius, int resolution) {
    const int step = resolution / steps_per_fog_map;
    const double texel_size = 2 * radius / (resolution - step - 2);
    const vec3 size = light.bounds.size();
    const double scene_width = std::max({size.x, size.y, 1e-3F * light.bounds.diagonal(), 1e-6F});
    const double scene_texel_size = scene_width / (resolution - 2 * empty_border);
    const auto around = [&](const dvec2& middle, double texel) {
        return ShadowView{light.light_from_scene, middle - texel * resolution / 2, texel, resolution};
    };
    if (scene_texel_size <= texel_size) return around(dvec2(light.bounds.centre()), scene_texel_size);
    return around(glm::round(centre / (step * texel_size)) * (step * texel_size), texel_size);
}

}  // namespace

std::vector<ShadowView> fit_fog_maps(const LightSpace& light, const Viewpoint& viewpoint, double length,
                                     int resolution) {
    const double ahead = viewpoint.orthographic ? length / 2 : 0;
    const dvec3 centre = light.light_from_scene * (viewpoint.eye + ahead * viewpoint.forward);
    const double radius = viewpoint.orthographic ? glm::length(dvec3(viewpoint.half_size, ahead)) : length;

    std::vector views{view_over(light, centre, radius, resolution)};
    const ShadowView inner = view_over(light, centre, inner_share * radius, resolution);
    if (!viewpoint.orthographic && inner.texel_size < views.front().texel_size / 2) views.insert(views.begin(), inner);

    // Casters before the range are pancaked onto its start, where they still lie before all the fog.
    const double step = radius / steps_per_fog_map;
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
