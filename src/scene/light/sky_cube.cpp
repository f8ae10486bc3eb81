#include "scene/light/sky_cube.h"

#include <algorithm>

namespace gnomon {

AmbientCube ambient_cube_of(const Sky& sky) {
    const Image<vec4>& image = *sky.image;
    constexpr int most_rows = 256;  // Six averages need no more.
    const int step = std::max(image.height / most_rows, 1);
    std::array<dvec4, 6> sums{};
    for (int y = step / 2; y < image.height; y += step) {
        for (int x = step / 2; x < image.width; x += step) {
            const vec2 uv = (vec2(x, y) + 0.5F) / vec2(image.size());
            const vec3 weights = sky.turned(sky_direction(uv)) * std::sin(uv.y * pi);
            for (int axis = 0; axis < 3; ++axis) {
                sums[2 * axis + (weights[axis] < 0 ? 1 : 0)] += vec4(vec3(image.at(x, y)), 1) * std::abs(weights[axis]);
            }
        }
    }
    AmbientCube cube{};
    for (size_t face = 0; face < cube.size(); ++face) {
        cube[face] = sums[face].w > 0 ? vec3(sums[face] / sums[face].w) : vec3(image.at(0, 0));
    }
    return cube;
}

}  // namespace gnomon
