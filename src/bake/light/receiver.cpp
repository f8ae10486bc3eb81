#include "bake/light/receiver.h"

#include "trace/sampling.h"

namespace gnomon::bake {

Receiver receiver_of(const TexelGrid& grid, const Texel& texel) {
    const FlatChart& chart = grid.chart_of(texel);
    float spread = 0;
    for (const ivec2& side : four_sides) {
        const int32_t other = grid.neighbour(texel, side);
        if (other >= 0) spread = std::max(spread, glm::distance(texel.normal, grid.texels[other].normal));
    }
    const vec3 front = chart.back ? -texel.normal : texel.normal;
    const std::span<const uint32_t> triangles = grid.texels.triangles[texel.chart];
    for (const uint32_t triangle : triangles.subspan(texel.first_triangle, texel.triangle_count))
        spread = std::max(spread, glm::distance(front, grid.geometry().normal(triangle)));
    return {texel.position, texel.normal, receiver_radius / chart.density, spread};
}

void TexelPoints::select(size_t texel) {
    texel_ = texel;
    points_.clear();
}

SurfacePoint TexelPoints::operator[](uint32_t sample) {
    if (points_.empty()) shape_.clip_to(grid_.texels[texel_]);
    while (points_.size() <= sample)
        points_.push_back(shape_.unoccluded_point(sobol_point(points_.size(), random_bits(texel_))));
    return points_[sample];
}

}  // namespace gnomon::bake
