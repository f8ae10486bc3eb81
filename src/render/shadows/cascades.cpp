#include "render/shadows/cascades.h"

#include <algorithm>

#include "render/uniforms.h"
#include "settings/techniques.h"

namespace gnomon {
namespace {

// A map moves in steps of this share of its width, so that a drifting camera keeps it for a while.
constexpr int steps_per_map = 16;

// Where a logarithmic split begins, as a share of the whole reach.
constexpr double logarithmic_start = 1.0 / 24;

Bounds union_of(std::span<const Bounds> boxes) {
    Bounds all;
    for (const Bounds& box : boxes) all.add(box);
    return all;
}

double width_of(const Bounds& box) {
    return std::max({box.size().x, box.size().y, 1e-3F * box.diagonal()});
}

double squared_corner_slope(const Viewpoint& viewpoint) {
    return viewpoint.orthographic ? 0 : glm::dot(viewpoint.half_size, viewpoint.half_size);
}

/// Narrows the depth range to the receivers under the map: light leaks in proportion to it.
void fit_depth(Cascade& cascade, double nearest, double farthest, const SunView& sun, const ShadowSettings& settings) {
    const dvec2 far_corner = cascade.corner + cascade.texel_size * settings.resolution;
    Bounds under;
    for (const Bounds& box : sun.boxes) {
        const bool overlaps = box.max.x >= cascade.corner.x && box.min.x <= far_corner.x &&
                              box.max.y >= cascade.corner.y && box.min.y <= far_corner.y;
        if (overlaps) under.add(box);
    }
    if (under.min.z <= farthest && under.max.z >= nearest) {
        nearest = std::max<double>(nearest, under.min.z);
        farthest = std::min<double>(farthest, under.max.z);
    }
    // The near margin keeps flattened casters clear of the nearest receiver and its bias.
    const double margin = std::max(0.05 * (farthest - nearest), 16 * cascade.texel_size);
    cascade.nearest_z = nearest - margin;
    cascade.farthest_z = farthest + margin / 4;
    cascade.caster_z = cascade.nearest_z;
    if (technique_named(settings.technique).soft) cascade.caster_z = std::min<double>(cascade.caster_z, under.min.z);
}

int usable_texels(const ShadowSettings& settings, int step) {
    return std::max(settings.resolution - 2 * (filter_reach(settings) + 2) - step, settings.resolution / 8);
}

Cascade fit_box(const Bounds& box, const SunView& sun, const ShadowSettings& settings) {
    Cascade cascade{.texel_size = width_of(box) / usable_texels(settings, 0)};
    cascade.corner = dvec2(box.centre()) - cascade.texel_size * settings.resolution / 2;
    fit_depth(cascade, box.min.z, box.max.z, sun, settings);
    return cascade;
}

/// A sphere's size does not change as the camera turns, and the map moves by whole texels, so edges stand still.
Cascade fit_sphere(const dvec3& centre, double radius, const SunView& sun, const ShadowSettings& settings) {
    const int step = std::max(settings.resolution / steps_per_map, 1);
    Cascade cascade{.texel_size = 2 * radius / usable_texels(settings, step)};
    const double metres = step * cascade.texel_size;
    const dvec3 snapped = glm::round(centre / metres) * metres;
    cascade.corner = dvec2(snapped) - cascade.texel_size * settings.resolution / 2;
    fit_depth(cascade, snapped.z - radius - metres / 2, snapped.z + radius + metres / 2, sun, settings);
    return cascade;
}

std::vector<double> split_limits(double whole, const ShadowSettings& settings) {
    std::vector<double> limits;
    for (int i = 1; i <= settings.cascades; ++i) {
        const double share = static_cast<double>(i) / settings.cascades;
        limits.push_back(whole * glm::mix(share, std::pow(logarithmic_start, 1 - share), settings.split));
    }
    return limits;
}

/// Finer cascades blur over more of their texels, which narrows the step in penumbra width between them. Both the
/// slope and the share are the ones with the least error against traced shadows that still hide the texels.
void match_blurs(std::vector<Cascade>& cascades, int taps) {
    const double widest = std::max(0.21 * (taps - 2), 0.47);
    const double metres = 0.87 * widest * cascades.back().texel_size;
    for (Cascade& cascade : cascades) cascade.sigma = std::min(metres / cascade.texel_size, widest);
}

/// See shaders/common/soft_lookup.glsl. Casters count as distant once the coarsest map resolves their penumbrae.
void leave_out_distant_casters(std::vector<Cascade>& cascades, double sun_radius) {
    const double resolved_from = 2 * cascades.back().texel_size / std::max(sun_radius, 1e-9);
    for (Cascade& cascade : std::span(cascades).first(cascades.size() - 1)) {
        const double kept = std::max(resolved_from, 2 * (cascade.farthest_z - cascade.nearest_z));
        if (cascade.nearest_z - kept <= cascade.caster_z) continue;
        cascade.caster_z = cascade.nearest_z - kept;
        cascade.distant_caster_z = cascade.caster_z + kept / 2;  // The two overlap, so that no caster falls between.
    }
}

}  // namespace

int filter_reach(const ShadowSettings& settings) {
    return 2 + (technique_named(settings.technique).soft ? glsl::widest_soft_radius : settings.blur / 2);
}

dmat3 light_rotation(const dvec3& direction) {
    const dvec3 z = glm::normalize(direction);
    const dvec3 x = glm::normalize(glm::cross(std::abs(z.y) < 0.9999 ? dvec3(0, 1, 0) : dvec3(0, 0, 1), z));
    return glm::transpose(dmat3(x, glm::cross(z, x), z));
}

Bounds turned(const Bounds& box, const dmat3& rotation) {
    const dvec3 centre = rotation * dvec3(box.centre());
    const dvec3 half =
        dmat3(glm::abs(rotation[0]), glm::abs(rotation[1]), glm::abs(rotation[2])) * dvec3(box.size()) / 2.0;
    return {centre - half, centre + half};
}

SunView sun_view(const Light& sun, std::span<const Bounds> scene_boxes) {
    SunView view{.light_from_scene = light_rotation(sun.direction), .sun_radius = std::tan(glm::radians(sun.size / 2))};
    for (const Bounds& box : scene_boxes) view.boxes.push_back(turned(box, view.light_from_scene));
    const dvec3 crossings =
        dvec3(union_of(scene_boxes).size()) / glm::max(glm::abs(glm::normalize(sun.direction)), 1e-9);
    view.longest_shadow = std::min({crossings.x, crossings.y, crossings.z});
    return view;
}

CascadeLayout fit_cascades(const SunView& sun, const Viewpoint& viewpoint, const ShadowSettings& settings) {
    const Bounds scene = union_of(sun.boxes);
    const double whole_reach = 1.001 * settings.max_distance * (1 + squared_corner_slope(viewpoint));
    CascadeLayout layout{.light_from_scene = sun.light_from_scene,
                         .sun_radius = sun.sun_radius,
                         .widest_penumbra = sun.sun_radius * sun.longest_shadow};
    for (const double limit :
         split_limits(viewpoint.orthographic ? whole_reach : std::min(whole_reach, width_of(scene)), settings)) {
        const dvec3 centre = sun.light_from_scene * (viewpoint.eye + viewpoint.forward * limit / 2.0);
        const double radius = viewpoint.orthographic ? glm::length(dvec3(viewpoint.half_size, limit / 2)) : limit / 2;
        // A map that would be as wide as the scene takes all of it, and makes further ones needless.
        const bool takes_all = 2 * radius >= width_of(scene);
        layout.cascades.push_back(takes_all ? fit_box(scene, sun, settings)
                                            : fit_sphere(centre, radius, sun, settings));
        layout.limits.push_back(takes_all ? whole_reach : limit);
        if (takes_all) break;
    }
    if (technique_named(settings.technique).soft) leave_out_distant_casters(layout.cascades, sun.sun_radius);
    match_blurs(layout.cascades, settings.blur);
    return layout;
}

std::optional<int> only_cascade(const CascadeLayout& layout, const Bounds& box, const Viewpoint& viewpoint,
                                const ShadowSettings& settings) {
    // Reach is at least the distance, and in view at most the depth times a factor. It is convex, too.
    double deepest = 0;
    double greatest = 0;
    for (int corner = 0; corner < 8; ++corner) {
        const dvec3 offset =
            dvec3(glm::mix(box.min, box.max, glm::bvec3(corner & 1, corner & 2, corner & 4))) - viewpoint.eye;
        const double depth = glm::dot(offset, viewpoint.forward);
        deepest = std::max(deepest, depth);
        greatest = std::max<double>(greatest, depth > 0 ? glm::dot(offset, offset) / depth : infinity);
    }
    greatest = std::min(greatest, deepest * (1 + squared_corner_slope(viewpoint)));
    const double least = glm::distance(glm::clamp(viewpoint.eye, dvec3(box.min), dvec3(box.max)), viewpoint.eye);
    for (size_t i = 0; i < layout.limits.size() && !viewpoint.orthographic; ++i) {
        const bool is_past_finer = i == 0 || least > layout.limits[i - 1];
        if (is_past_finer && greatest < layout.limits[i] * (1 - settings.cascade_blend)) return static_cast<int>(i);
    }
    return std::nullopt;
}

CascadeLayout fit_regions(const SunView& sun, std::span<const Bounds> regions, const ShadowSettings& settings) {
    CascadeLayout layout{.light_from_scene = sun.light_from_scene};
    for (const Bounds& region : regions) {
        layout.cascades.push_back(fit_box(turned(region, sun.light_from_scene), sun, settings));
        layout.limits.push_back(0);
    }
    match_blurs(layout.cascades, settings.blur);
    return layout;
}

}  // namespace gnomon
