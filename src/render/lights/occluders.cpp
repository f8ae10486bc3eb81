#include "render/lights/occluders.h"

#include <algorithm>

namespace gnomon {
namespace {

/// Where the box hides under a two-hundredth of the light.
float reach_of(const OccluderBox& box) {
    constexpr float least_share = 0.005F;
    return glm::length(box.half_size) + std::sqrt(box.opacity * mean_silhouette(box.half_size) / (pi * least_share));
}

/// The angle that a sphere spans, as a share of the picture's height, or 0 if it is out of view.
double size_in_view(const Viewpoint& view, const vec3& centre, float radius) {
    const dvec3 offset = dvec3(centre) - view.eye;
    const double depth = glm::dot(offset, view.forward);
    const dvec2 across = glm::abs(dvec2(glm::dot(offset, view.right), glm::dot(offset, view.up)));
    const dvec2 extent = view.half_size * (view.orthographic ? 1 : depth + radius);
    if (depth < -radius || glm::any(glm::greaterThan(across - double{radius}, extent))) return 0;
    return radius / extent.y;
}

/// Takes the mean light round the occluder, the nearest upright wall and the floor, from the eight probes round it.
void look_round(const ProbeGrid& grid, const vec3& albedo, glsl::OccluderUniforms& occluder) {
    constexpr float upright_sine = 0.3F, level_cosine = 0.9F;
    constexpr float wall_fade = 0.2F;  // Grid steps: about a wall's thickness.
    const vec3 step = glm::max(grid.bounds.size() / vec3(grid.size - 1), 1e-20F);
    const vec3 cell = glm::clamp((occluder.centre - grid.bounds.min) / step, vec3(0), vec3(grid.size - 1));
    const ivec3 first = glm::min(ivec3(cell), grid.size - 2);
    vec3 inverse(0);  // A harmonic mean, so that the daylight beyond a wall does not count.
    float nearest = infinity;
    vec2 floor(0);  // Its weighted height, and the weight.
    for (int corner = 0; corner < 8; ++corner) {
        const ivec3 probe = first + ivec3(corner & 1, (corner >> 1) & 1, corner >> 2);
        const size_t index = (static_cast<size_t>(probe.z) * grid.size.y + probe.y) * grid.size.x + probe.x;
        const vec3 offset = cell - vec3(probe);
        const AmbientCube& cube = grid.cubes[index];
        const vec3 sides = (cube[0] + cube[1] + cube[4] + cube[5]) / 4.0F;
        const vec3 shares = 1.0F - glm::abs(offset);
        inverse += shares.x * shares.y * shares.z / glm::max(glm::mix(sides, cube[3], 0.5F), 1e-20F);
        for (const vec4& wall : grid.walls.empty() ? ProbeWalls{} : grid.walls[index]) {
            const vec3 gradient = vec3(wall) / step;
            const float distance = (wall.w - glm::dot(vec3(wall), offset)) / glm::length(gradient);
            if (glm::normalize(gradient).y < -level_cosine && distance > 0) {
                const float weight = shares.x * shares.y * shares.z;
                floor += weight * vec2(occluder.centre.y - distance, 1);
            }
            if (!(distance > 0 && distance < nearest) || std::abs(glm::normalize(gradient).y) > upright_sine) continue;
            nearest = distance;
            // The fade starts a little behind the wall's face, which the occluder does darken.
            const vec3 scaled = gradient / (wall_fade / 2);
            occluder.wall = {scaled, glm::dot(scaled, occluder.centre) + distance * glm::length(scaled) + 0.5F};
        }
    }
    occluder.floor_y = floor.x / std::max(floor.y, 1e-6F);
    occluder.floor_weight = std::min(floor.y, 1.0F);
    occluder.radiance = albedo / inverse;
}

}  // namespace

std::vector<glsl::OccluderUniforms> occluders_in_view(const Frame& frame, std::span<const OccluderBox> boxes) {
    if (frame.view != View::shaded || !frame.baked || frame.baked->pages.empty()) return {};
    constexpr double fewest_pixels = 6;  // Of the reach. The darkest part is a tenth of that.
    std::vector<std::pair<double, size_t>> by_size;
    for (size_t index = 0; index < boxes.size(); ++index) {
        const double size = size_in_view(frame.viewpoint, boxes[index].centre, reach_of(boxes[index]));
        if (size * frame.size.y > fewest_pixels) by_size.emplace_back(-size, index);
    }
    std::ranges::sort(by_size);
    by_size.resize(std::min<size_t>(by_size.size(), glsl::most_occluders));
    std::vector<glsl::OccluderUniforms> occluders;
    for (const auto& [size, index] : by_size) {
        const OccluderBox& box = boxes[index];
        glsl::OccluderUniforms& occluder =
            occluders.emplace_back(glsl::OccluderUniforms{.centre = box.centre,
                                                          .reach = reach_of(box),
                                                          .opacity = box.opacity,
                                                          .is_round = box.is_round ? 1.0F : 0.0F});
        for (int axis = 0; axis < 3; ++axis) occluder.axes[axis] = {box.axes[axis], box.half_size[axis]};
        if (!frame.baked->probes.cubes.empty()) look_round(frame.baked->probes, box.albedo, occluder);
    }
    return occluders;
}

}  // namespace gnomon
