#include "bake/light/group_sampler.h"

#include <bit>

#include "trace/sampling.h"

namespace gnomon::bake {

GroupSampler::GroupSampler(const TexelGrid& grid, size_t group, const Guide* guide, int planned_samples,
                           Validity deepest, bool half_density)
    : grid_(grid), guide_(guide) {
    // A group may stop early, so its lanes share coarser strata than all its samples would fill.
    const auto least_samples =
        static_cast<unsigned>(std::max(planned_samples / (guide != nullptr ? 16 : 4), std::min(planned_samples, 4)));
    const int stratum_bits = static_cast<int>(std::bit_width(least_samples) - 1) / 2;
    const auto [first, end] = grid.texels.group_range(group);
    for (size_t index = first; index < end; ++index) {
        if (grid.texels[index].validity > deepest) continue;
        const auto shares_square = [&, &texel = grid.texels[index]](const Lane& lane) {
            const Texel& other = grid.texels[lane.texels.front()];
            return other.chart == texel.chart && (ivec2(other.coord) + 1) / 2 == (ivec2(texel.coord) + 1) / 2;
        };
        const std::span<Lane> open = std::span(lanes_).first(half_density ? count_ : 0);
        if (const auto lane = std::ranges::find_if(open, shares_square); lane != open.end()) {
            lane->texels[lane->count++] = index;
            continue;
        }
        const vec2 coord = sobol_point(half_density ? count_ : index - first, random_bits(~first));
        lanes_[count_++] = {{index}, 1, random_bits(first) ^ uvec2(dvec2(coord) * 0x1p32) >> uvec2(stratum_bits)};
    }
}

void GroupSampler::choose_points(int first, int samples) {
    first_point_ = first / samples_per_point;
    const int points = (first + samples - 1) / samples_per_point - first_point_ + 1;
    starts_.resize(points * count_);
    TexelShape shape(grid_);
    for (size_t lane = 0; lane < count_; ++lane) {
        const std::span<const size_t> own = texels(lane);
        for (int point = 0; point < points; ++point) {
            if (point == 0 || own.size() > 1) shape.clip_to(grid_.texels[own[(first_point_ + point) % own.size()]]);
            const SurfacePoint start =
                shape.unoccluded_point(sobol_point(first_point_ + point, random_bits(own.front())));
            starts_[point * count_ + lane] = {start, basis_around(start.normal)};
        }
    }
}

GatherRay GroupSampler::ray(size_t lane, int sample) const {
    const auto& [point, basis] = start(lane, sample);
    const vec2 square = sobol_point(guide_ != nullptr ? sample / 2 : sample, lanes_[lane].bits);
    vec3 direction = basis * cosine_direction(square);
    // The shading normal's hemisphere dips below the triangle. Rays there are mirrored back above it.
    direction -= 2 * std::min(glm::dot(direction, point.face_normal), 0.0F) * point.face_normal;
    if (guide_ == nullptr) return {{point.position, direction}};

    if (sample % 2 == 1) direction = guide_->direction(point.position, square);
    const float density = (std::max(glm::dot(direction, point.normal), 0.0F) +
                           std::max(glm::dot(glm::reflect(direction, point.face_normal), point.normal), 0.0F)) /
                          pi;
    if (glm::dot(direction, point.face_normal) < 0 || density == 0) return {{point.position, direction, 0}, 0};
    // The balance heuristic (Veach and Guibas, 1995).
    return {{point.position, direction}, 2 * density / (density + guide_->density(point.position, direction))};
}

}  // namespace gnomon::bake
