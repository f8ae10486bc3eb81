#include "bake/light/emission_map.h"

#include <numeric>

#include "bake/geometry.h"
#include "trace/sampling.h"

namespace gnomon::bake {

EmissionMap::EmissionMap(int side, const std::function<float(const vec2&)>& luminance_at) : side_(side) {
    constexpr uint32_t samples = 4;
    std::vector<double> cells(static_cast<size_t>(side) * side);
    for (int cell = 0; cell < std::ssize(cells); ++cell) {
        for (uint32_t sample = 0; sample < samples; ++sample) {
            const vec2 place = vec2(ivec2(cell % side, cell / side)) + sobol_point(sample, random_bits(cell));
            cells[cell] += luminance_at(triangle_point(place / static_cast<float>(side))) / samples;
        }
    }
    const double total = std::accumulate(cells.begin(), cells.end(), 0.0);
    mean_ = static_cast<float>(total / static_cast<double>(cells.size()));
    constexpr float uneven = 2;  // The brightest cell over the mean.
    if (std::ranges::max(cells) <= uneven * mean_) return;
    constexpr double even_share = 0.1;  // For light that the samples above have missed.
    double sum = 0;
    sums_.push_back(0);
    for (int cell = 0; cell < std::ssize(cells); ++cell) {
        // The rim of a spot may lie in the next cell, and be missed there.
        double around = 0;
        for (int step = 0; step < 9; ++step) {
            const ivec2 other = glm::clamp(ivec2(cell % side + step % 3, cell / side + step / 3) - 1, 0, side - 1);
            around += cells[other.y * side + other.x] / 9;
        }
        sum += std::lerp((cells[cell] + around) / 2, double{mean_}, even_share) / total;
        sums_.push_back(static_cast<float>(sum));
    }
    for (float& each : sums_) each /= static_cast<float>(sum);
}

vec2 EmissionMap::sample(const vec2& square) const {
    if (sums_.empty()) return triangle_point(square);
    const auto cell =
        static_cast<int>(std::upper_bound(sums_.begin() + 1, sums_.end() - 1, square.x) - sums_.begin()) - 1;
    constexpr float inset = 0.01F;  // So that `density` finds the same cell.
    const vec2 within((square.x - sums_[cell]) / (sums_[cell + 1] - sums_[cell]), square.y);
    const vec2 place = vec2(ivec2(cell % side_, cell / side_)) + glm::clamp(within, inset, 1 - inset);
    return triangle_point(place / static_cast<float>(side_));
}

float EmissionMap::density(const vec2& barycentric) const {
    if (sums_.empty()) return 1;
    const float root = barycentric.x + barycentric.y;
    const vec2 square(root * root, root > 0 ? barycentric.y / root : 0);
    const ivec2 coord = glm::clamp(ivec2(square * static_cast<float>(side_)), 0, side_ - 1);
    const int cell = coord.y * side_ + coord.x;
    return (sums_[cell + 1] - sums_[cell]) * static_cast<float>(side_ * side_);
}

}  // namespace gnomon::bake
