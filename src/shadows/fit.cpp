#include "gnomon/shadows/fit.h"

#include <algorithm>
#include <cmath>

namespace gnomon::shadows {
namespace {

using glm::dmat3, glm::dmat4, glm::dvec2, glm::dvec3, glm::dvec4;

// A map moves in steps of 1/16 of its width, so that a slowly moving camera can reuse it for a while.
constexpr int steps_per_map = 16;

// Texels that a look-up reads beyond its filter: two for the bilinear fetch and rounding, and two for a normal bias.
constexpr int lookup_margin = 4;

// Of the widest Gaussian, in the coarsest map. This gave the least error against traced shadows while hiding texels.
constexpr double coarsest_sigma_share = 0.87;

dmat3 light_rotation(const dvec3& direction) {
    const double length = glm::length(direction);
    if (!(length > 0) || std::isinf(length)) throw Error("direction: must be finite, and not zero");
    constexpr double nearly_vertical = 0.9999;  // Past this, the cross product with the up axis is too short to trust.
    const dvec3 z = glm::normalize(direction);
    const dvec3 x = glm::normalize(glm::cross(std::abs(z.y) < nearly_vertical ? dvec3(0, 1, 0) : dvec3(0, 0, 1), z));
    return glm::transpose(dmat3(x, glm::cross(z, x), z));
}

double width_of(const Box& box) {
    if (box.empty()) return std::numeric_limits<double>::infinity();
    // A scene that is a line along the light, or a point, still needs a width.
    const glm::vec3 size = box.max - box.min;
    return std::max({size.x, size.y, 1e-3F * glm::length(size), 1e-20F});
}

/// Narrows the depth range to the receivers under the map, since moments leak light in proportion to it.
void fit_depth(Map& map, double nearest, double farthest, const LightSpace& light) {
    const dvec2 far_corner = map.corner + map.texel_size * map.resolution;
    Box under;
    for (const Box& box : light.boxes) {
        if (box.max.x < map.corner.x || box.min.x > far_corner.x) continue;
        if (box.max.y < map.corner.y || box.min.y > far_corner.y) continue;
        under.add(box.min);
        under.add(box.max);
    }
    if (under.min.z <= farthest && under.max.z >= nearest) {
        nearest = std::max<double>(nearest, under.min.z);
        farthest = std::min<double>(farthest, under.max.z);
    }
    // This keeps flattened casters clear of the nearest receiver and its bias.
    constexpr double margin_share = 0.05;
    constexpr double margin_texels = 16;
    const double margin = std::max(margin_share * (farthest - nearest), margin_texels * map.texel_size);
    map.near_z = nearest - margin;
    map.far_z = farthest + margin / 4;
    map.nearest_caster_z = std::min<double>(map.near_z, under.min.z);
}

int usable_texels(int resolution, int border, int step) {
    return std::max(resolution - 2 * border - step, resolution / 8);
}

Map map_around(const LightSpace& light, const dvec2& centre, double texel_size, int resolution) {
    Map map;
    map.light_from_world = light.light_from_world;
    map.corner = centre - texel_size * resolution / 2;
    map.texel_size = texel_size;
    map.resolution = resolution;
    return map;
}

/// A blend of uniform and logarithmic splits (Zhang and others, "Parallel-Split Shadow Maps", 2006).
double split_share(int cascade, const Settings& settings) {
    constexpr double logarithmic_start = 1.0 / 24;
    const double share = (cascade + 1.0) / settings.cascades;
    return glm::mix(share, std::pow(logarithmic_start, 1 - share), settings.split);
}

}  // namespace

Camera camera_of(const dmat4& view_from_world, const dmat4& clip_from_view) {
    const dmat4 world_from_view = glm::inverse(view_from_world);
    const bool orthographic = clip_from_view[2][3] == 0;
    const dvec2 off_centre(clip_from_view[orthographic ? 3 : 2]);
    const dvec2 scale(clip_from_view[0][0], clip_from_view[1][1]);
    return {dvec3(world_from_view[3]), -glm::normalize(dvec3(world_from_view[2])),
            (1.0 + glm::abs(off_centre)) / glm::abs(scale), orthographic};
}

LightSpace light_space(const dvec3& direction, std::span<const Box> scene, const dvec3& origin) {
    LightSpace space;
    const dmat3& rotation = space.light_from_world = light_rotation(direction);
    const dmat3 spread(glm::abs(rotation[0]), glm::abs(rotation[1]), glm::abs(rotation[2]));
    for (const Box& box : scene) {
        if (box.empty()) continue;
        const dvec3 centre = rotation * ((dvec3(box.min) + dvec3(box.max)) / 2.0 - origin);
        const dvec3 half_size = spread * (dvec3(box.max) - dvec3(box.min)) / 2.0;
        if (!std::isfinite(glm::length(half_size))) throw Error("scene: a box is not finite");
        space.boxes.push_back({glm::vec3(centre - half_size), glm::vec3(centre + half_size)});
        space.bounds.add(space.boxes.back().min);
        space.bounds.add(space.boxes.back().max);
    }
    return space;
}

dmat4 Map::clip_from_world() const {
    const double half_width = texel_size * resolution / 2;
    const dvec2 centre = corner + half_width;
    const dvec4 w = eye ? dvec4(0, 0, 1, 0) : dvec4(0, 0, 0, 1);
    const dmat4 rows((dvec4(1, 0, 0, 0) - centre.x * w) / half_width, (dvec4(0, 1, 0, 0) - centre.y * w) / half_width,
                     dvec4(0, 0, 1, -near_z) * (eye ? far_z : 1) / (far_z - near_z), w);
    dmat4 to_light(light_from_world);
    to_light[3] = dvec4(-(light_from_world * eye.value_or(dvec3(0))), 1);
    return glm::transpose(rows) * to_light;
}

// A sphere's size does not change as the camera turns, and the map moves by whole texels, so edges stand still.
Map fit_sphere(const LightSpace& light, const dvec3& centre, double radius, int resolution, int border) {
    if (const Box& scene = light.bounds; 2 * radius >= width_of(scene)) {
        const double texel_size = width_of(scene) / usable_texels(resolution, border, 0);
        Map map = map_around(light, dvec2(scene.min + scene.max) / 2.0, texel_size, resolution);
        fit_depth(map, scene.min.z, scene.max.z, light);
        return map;
    }
    const int step = std::max(resolution / steps_per_map, 1);
    const double texel_size = 2 * radius / usable_texels(resolution, border, step);
    const double metres = step * texel_size;
    const dvec3 snapped = light.anchor + glm::round((centre - light.anchor) / metres) * metres;
    Map map = map_around(light, dvec2(snapped), texel_size, resolution);
    fit_depth(map, snapped.z - radius - metres / 2, snapped.z + radius + metres / 2, light);
    return map;
}

std::vector<Map> fit_cascades(const Settings& settings, const LightSpace& light, const Camera& camera,
                              int filter_radius) {
    if (settings.cascades < 1) throw Error("cascades: must be at least 1");
    constexpr double slack = 1.001;  // So that rounding leaves no visible point without a cascade.
    // The most by which the `csm_distance` of a visible point exceeds its view depth.
    const double corner_stretch = 1 + (camera.orthographic ? 0 : glm::dot(camera.half_size, camera.half_size));
    const double whole = slack * settings.max_distance * corner_stretch;
    if (!std::isfinite(whole + glm::length(camera.eye + camera.forward))) throw Error("camera: must be finite");
    const double scene_width = width_of(light.bounds);
    const double divided = camera.orthographic ? whole : std::min(whole, scene_width);
    std::vector<Map> maps;
    for (int cascade = 0; cascade < settings.cascades && (maps.empty() || maps.back().limit < whole); ++cascade) {
        const double limit = divided * split_share(cascade, settings);
        const dvec3 centre = light.light_from_world * (camera.eye + camera.forward * limit / 2.0);
        const double radius = camera.orthographic ? glm::length(dvec3(camera.half_size, limit / 2)) : limit / 2;
        maps.push_back(fit_sphere(light, centre, radius, settings.resolution, filter_radius + lookup_margin));
        maps.back().limit = 2 * radius >= scene_width ? whole : limit;  // A map of the whole scene is the last.
    }
    // Finer cascades blur over more of their texels, which narrows the step in penumbra width between cascades.
    const double widest = widest_sigma(settings.blur);
    const double metres = coarsest_sigma_share * widest * maps.back().texel_size;
    for (Map& map : maps) map.sigma = std::min(metres / map.texel_size, widest);
    return maps;
}

Map fit_spot(const Settings& settings, const Spot& spot, std::span<const Box> scene) {
    constexpr double widest_angle = 85;  // The texels on the axis grow without limit towards 90.
    if (!(spot.angle > 0 && spot.angle <= widest_angle)) throw Error("angle: must be above 0, and at most 85");
    const LightSpace light = light_space(spot.direction, scene, spot.position);
    if (!(spot.range > 0) && light.bounds.empty()) throw Error("range: a spot light needs one, or the scene's boxes");

    const int usable = usable_texels(settings.resolution, settings.blur / 2 + lookup_margin, 0);
    Map map = map_around(light, dvec2(0), 2 * std::tan(glm::radians(spot.angle)) / usable, settings.resolution);
    double farthest = light.bounds.empty() ? spot.range : light.bounds.max.z;
    if (spot.range > 0) farthest = std::min(farthest, spot.range);
    constexpr double margin = 1.05;
    constexpr double least_near_share = 1e-3;  // A float depth buffer then resolves far less than a texel.
    map.eye = spot.position;
    map.far_z = farthest > 0 ? margin * farthest : 1;  // Or the scene is behind the light.
    const double nearest = light.bounds.empty() ? 0 : light.bounds.min.z / margin;
    map.nearest_caster_z = map.near_z = std::clamp(nearest, least_near_share * map.far_z, map.far_z / margin);
    map.sigma = coarsest_sigma_share * widest_sigma(settings.blur);
    map.limit = std::numeric_limits<float>::max();
    return map;
}

double widest_sigma(int taps) {
    constexpr double sigma_per_tap = 0.21;
    constexpr double least_sigma = 0.47;
    return std::max(sigma_per_tap * (taps - 2), least_sigma);
}

}  // namespace gnomon::shadows
