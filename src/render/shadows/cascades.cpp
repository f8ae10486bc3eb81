#include "render/shadows/cascades.h"

#include <algorithm>

#include "render/scene/box_maths.h"
#include "render/uniforms.h"
#include "settings/techniques.h"

namespace gnomon {
namespace {

// A map moves in steps of 1/16 of its width, so that a slowly moving camera can reuse it for a while.
constexpr int steps_per_map = 16;

// Where a fully logarithmic split begins, as a share of the whole distance.
constexpr double logarithmic_start = 1.0 / 24;

// The depth range begins this far before the nearest receiver, which keeps pancaked casters clear of it and its bias.
constexpr double near_margin_share = 0.05;
constexpr double near_margin_texels = 16;

// Texels that a look-up reads beyond its filter: one for the bilinear fetch, and one for rounding.
constexpr int lookup_margin = 2;

double width_of(const Bounds& box) {
    constexpr float least_share = 1e-3F;  // A scene that is a line along the light still needs a width.
    return std::max({box.size().x, box.size().y, least_share * box.diagonal()});
}

/// The most that the cascade distance of a visible point can exceed its view depth, as a factor.
double corner_stretch(const Viewpoint& viewpoint) {
    return 1 + (viewpoint.orthographic ? 0 : glm::dot(viewpoint.half_size, viewpoint.half_size));
}

/// Narrows the depth range to the receivers under the map, since moments leak light in proportion to it.
void fit_depth(ShadowView& view, double nearest, double farthest, const LightSpace& light,
               const ShadowSettings& settings) {
    const dvec2 far_corner = view.corner + view.texel_size * view.resolution;
    Bounds under;
    for (const Bounds& box : light.boxes) {
        const bool overlaps = box.max.x >= view.corner.x && box.min.x <= far_corner.x && box.max.y >= view.corner.y &&
                              box.min.y <= far_corner.y;
        if (overlaps) under.add(box);
    }
    if (under.min.z <= farthest && under.max.z >= nearest) {
        nearest = std::max<double>(nearest, under.min.z);
        farthest = std::min<double>(farthest, under.max.z);
    }
    const double margin = std::max(near_margin_share * (farthest - nearest), near_margin_texels * view.texel_size);
    view.receiver_near_z = nearest - margin;
    view.far_z = farthest + margin / 4;
    view.near_z = view.receiver_near_z;
    // A blocker search needs the casters' true depth.
    if (settings.technique->soft) view.near_z = std::min<double>(view.near_z, under.min.z);
}

/// The map's width less a border for the filter and less one snapping step.
int usable_texels(const ShadowSettings& settings, int step) {
    const int border = filter_radius(settings) + lookup_margin;
    return std::max(settings.resolution - 2 * border - step, settings.resolution / 8);
}

ShadowView view_around(const dvec2& centre, double texel_size, const LightSpace& light, int resolution) {
    return {light.light_from_scene, centre - texel_size * resolution / 2, texel_size, resolution};
}

ShadowView fit_box(const Bounds& box, const LightSpace& light, const ShadowSettings& settings) {
    ShadowView view =
        view_around(dvec2(box.centre()), width_of(box) / usable_texels(settings, 0), light, settings.resolution);
    fit_depth(view, box.min.z, box.max.z, light, settings);
    return view;
}

/// A sphere's size does not change as the camera turns, and the map moves by whole texels, so edges stand still.
ShadowView fit_sphere(const dvec3& centre, double radius, const LightSpace& light, const ShadowSettings& settings) {
    const int step = std::max(settings.resolution / steps_per_map, 1);
    const double texel_size = 2 * radius / usable_texels(settings, step);
    const double metres = step * texel_size;
    const dvec3 snapped = glm::round(centre / metres) * metres;
    ShadowView view = view_around(dvec2(snapped), texel_size, light, settings.resolution);
    fit_depth(view, snapped.z - radius - metres / 2, snapped.z + radius + metres / 2, light, settings);
    return view;
}

/// A blend of uniform and logarithmic splits (Zhang and others, "Parallel-Split Shadow Maps", 2006).
std::vector<double> split_limits(double whole, const ShadowSettings& settings) {
    std::vector<double> limits;
    for (int i = 1; i <= settings.cascades; ++i) {
        const double share = static_cast<double>(i) / settings.cascades;
        limits.push_back(whole * glm::mix(share, std::pow(logarithmic_start, 1 - share), settings.split));
    }
    return limits;
}

/// Finer cascades blur over more of their texels, which narrows the step in penumbra width between cascades. The
/// share gave the least error against traced shadows while still hiding the texels.
void match_blurs(std::vector<Cascade>& cascades, int taps) {
    constexpr double last_cascade_share = 0.87;
    const double widest = widest_sigma(taps);
    const double metres = last_cascade_share * widest * cascades.back().view.texel_size;
    for (Cascade& cascade : cascades) cascade.view.sigma = std::min(metres / cascade.view.texel_size, widest);
}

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

double widest_sigma(int taps) {
    constexpr double sigma_per_tap = 0.21;
    constexpr double least_sigma = 0.47;
    return std::max(sigma_per_tap * (taps - 2), least_sigma);
}

int filter_radius(const ShadowSettings& settings) {
    return lookup_margin + (settings.technique->soft ? glsl::max_soft_radius : settings.blur / 2);
}

std::vector<Cascade> fit_cascades(const LightSpace& light, const Viewpoint& viewpoint, const ShadowSettings& settings) {
    constexpr double slack = 1.001;  // So that rounding leaves no visible point without a cascade.
    const double whole = slack * settings.max_distance * corner_stretch(viewpoint);
    const double scene_width = width_of(light.bounds);
    std::vector<Cascade> cascades;
    for (const double limit : split_limits(viewpoint.orthographic ? whole : std::min(whole, scene_width), settings)) {
        const dvec3 centre = light.light_from_scene * (viewpoint.eye + viewpoint.forward * limit / 2.0);
        const double radius = viewpoint.orthographic ? glm::length(dvec3(viewpoint.half_size, limit / 2)) : limit / 2;
        if (2 * radius >= scene_width) {
            // A map that would be as wide as the scene covers all of it, so no further one is needed.
            cascades.push_back({fit_box(light.bounds, light, settings), whole});
            break;
        }
        cascades.push_back({fit_sphere(centre, radius, light, settings), limit});
    }
    if (settings.technique->soft) leave_out_distant_casters(cascades, light.sun_radius);
    match_blurs(cascades, settings.blur);
    return cascades;
}

std::optional<int> only_cascade(std::span<const Cascade> cascades, const Bounds& box, const Viewpoint& viewpoint,
                                const ShadowSettings& settings) {
    if (viewpoint.orthographic) return std::nullopt;
    // The cascade distance is convex, so it is greatest at a corner. It is never less than the true distance.
    glsl::LevelRule rule{{.eye = viewpoint.eye, .forward = viewpoint.forward}};
    double deepest = 0;
    double greatest = 0;
    for (const dvec3& corner : corners_of(box.min, box.max)) {
        deepest = std::max(deepest, glm::dot(corner - viewpoint.eye, viewpoint.forward));
        greatest = std::max<double>(greatest, rule.cascade_distance(corner));
    }
    greatest = std::min(greatest, deepest * corner_stretch(viewpoint));
    const double least = glm::distance(glm::clamp(viewpoint.eye, dvec3(box.min), dvec3(box.max)), viewpoint.eye);
    for (size_t i = 0; i < cascades.size(); ++i) {
        const bool is_past_finer = i == 0 || least > cascades[i - 1].limit;
        if (is_past_finer && greatest < cascades[i].limit * (1 - settings.cascade_blend)) return static_cast<int>(i);
    }
    return std::nullopt;
}

}  // namespace gnomon
