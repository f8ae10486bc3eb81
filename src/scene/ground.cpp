#include "scene/ground.h"

#include <algorithm>

namespace gnomon {

Model ground_model() {
    constexpr unsigned sides = 128;
    Primitive disc{.mesh = {.name = "ground"}, .positions = {dvec3(0)}};
    for (unsigned side = 0; side < sides; ++side) {
        const double angle = 2 * std::numbers::pi * side / sides;
        disc.positions.emplace_back(0.5 * std::sin(angle), 0, 0.5 * std::cos(angle));
        disc.mesh.triangles.emplace_back(0, 1 + side, 1 + (side + 1) % sides);
    }
    disc.mesh.normals.assign(disc.positions.size(), vec3(0, 1, 0));
    return {.materials = {{.name = "ground", .base_color = vec4(vec3(ground_albedo), 1), .double_sided = false}},
            .shapes = {{disc}},
            .nodes = {{.shape = 0}}};
}

ModelPlacement ground_under(const Bounds& bounds, const dvec3& origin, double texels_per_metre) {
    constexpr double diagonals_across = 5, texels_across = 320;
    constexpr double gap = 2e-4;  // Diagonals. It keeps a flat bottom from fighting with the ground for depth.
    const double width = diagonals_across * bounds.diagonal();
    return {.name = "ground",
            .ground = true,
            .position = origin + dvec3(bounds.centre().x, bounds.min.y - gap * bounds.diagonal(), bounds.centre().z),
            .scale = dvec3(width),
            .texel_scale = std::clamp(texels_across / (width * texels_per_metre), 1e-4, 1.0)};
}

}  // namespace gnomon
