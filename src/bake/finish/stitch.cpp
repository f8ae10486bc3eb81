#include "bake/finish/stitch.h"

#include <numeric>
#include <utility>

#include "bake/finish/splines.h"

namespace gnomon::bake {
namespace {

constexpr float stiffness = 0.05F;  // The cost of changing a texel, relative to a difference across a seam.
constexpr int iterations = 12;      // Seams are local, so the solver converges quickly.

/// Let x be the plane, W the matrix that gives its filtered differences across the seams, and F a diagonal matrix of
/// how freely each texel may change. The change is F W' y, where (W F W' + stiffness^2) y = -W x, with one y per seam
/// point. This is solved by conjugate residuals. Unlike conjugate gradients, they reduce the differences with every
/// step, so it is safe to stop early.
template <typename Value, vec4 (*Kernel)(float), typename Freedom>
class Stitcher {
public:
    Stitcher(const Seams& seams, const Pages& pages, const Plane<Value>& plane, Freedom freedom)
        : seams_(seams), width_(pages.size.x), plane_(plane), freedom_(freedom), change_(plane.size(), Value(0)) {}

    Plane<Value> solve(const ProgressScope& scope) && {
        const size_t count = seams_.sides.size() / 2;
        std::vector<Value> solution(count, Value(0));
        std::vector<Value> residual(count);
        parallel_for(count, [&](size_t point) { residual[point] = -difference(plane_, point); });
        std::vector<Value> direction(count, Value(0));
        std::vector<Value> direction_image(count, Value(0));
        std::vector<Value> residual_image(count);
        double last_energy = infinity;
        constexpr double tolerance = 1e-8;  // Of the squared residual; below it lies rounding noise.
        const double good_enough = tolerance * dot(residual, residual);
        for (int iteration = 0; iteration < iterations; ++iteration) {
            scope.progress.report(scope.name, scope.at(static_cast<double>(iteration) / iterations));
            spread(residual);
            parallel_for(count, [&](size_t point) {
                residual_image[point] = difference(change_, point) + stiffness * stiffness * residual[point];
            });
            const double energy = dot(residual, residual_image);
            if (energy <= good_enough) break;
            const auto keep = static_cast<float>(energy / std::exchange(last_energy, energy));
            parallel_for(count, [&](size_t point) {
                direction[point] = residual[point] + keep * direction[point];
                direction_image[point] = residual_image[point] + keep * direction_image[point];
            });
            const double squared = dot(direction_image, direction_image);
            if (squared <= 0) break;
            const auto stride = static_cast<float>(energy / squared);
            parallel_for(count, [&](size_t point) {
                solution[point] += stride * direction[point];
                residual[point] -= stride * direction_image[point];
            });
        }
        spread(solution);
        return std::move(change_);
    }

private:
    /// In order, on one thread, so that the sum never depends on the thread count.
    static double dot(const std::vector<Value>& first, const std::vector<Value>& second) {
        return std::inner_product(first.begin(), first.end(), second.begin(), 0.0, std::plus(),
                                  [](const Value& a, const Value& b) { return glm::dot(a, b); });
    }

    template <typename Visit>
    void for_each_tap(const Seams::Side& side, const Visit& visit) const {
        const vec4 columns = Kernel(side.fraction.x);
        const vec4 rows = Kernel(side.fraction.y);
        for (int y = 0; y < 4; ++y) {
            if (rows[y] == 0) continue;
            for (int x = 0; x < 4; ++x) {
                if (columns[x] != 0) visit(side.first_cell + y * width_ + x, rows[y] * columns[x]);
            }
        }
    }

    Value difference(const Plane<Value>& plane, size_t point) const {
        Value sum(0);
        for_each_tap(seams_.sides[2 * point], [&](size_t cell, float weight) { sum += weight * plane[cell]; });
        for_each_tap(seams_.sides[2 * point + 1], [&](size_t cell, float weight) { sum -= weight * plane[cell]; });
        return sum;
    }

    /// Sets the change to F W' forces. Charts share no cells, so they can run in parallel.
    void spread(const std::vector<Value>& forces) {
        parallel_for(change_.size(), [this](size_t cell) { change_[cell] = Value(0); });
        parallel_for(seams_.first_of_chart.size() - 1, [&](size_t chart) {
            for (size_t entry = seams_.first_of_chart[chart]; entry < seams_.first_of_chart[chart + 1]; ++entry) {
                const uint32_t side = seams_.by_chart[entry];
                const Value force = side % 2 == 0 ? forces[side / 2] : -forces[side / 2];
                for_each_tap(seams_.sides[side], [&](size_t cell, float weight) {
                    change_[cell] += weight * freedom_(plane_[cell]) * force;
                });
            }
        });
    }

    const Seams& seams_;
    size_t width_;
    const Plane<Value>& plane_;
    Freedom freedom_;
    Plane<Value> change_;
};

}  // namespace

void stitch_light(const Seams& seams, const Pages& pages, Plane<vec3>& light, const ProgressScope& scope) {
    if (seams.sides.empty()) return;
    const auto freedom = [](const vec3& /*light*/) { return 1.0F; };
    const Plane<vec3> change = Stitcher<vec3, b_spline, decltype(freedom)>(seams, pages, light, freedom).solve(scope);
    // A texel changes by at most a factor of two, so that no speck appears and black stays black.
    parallel_for(light.size(),
                 [&](size_t cell) { light[cell] += glm::clamp(change[cell], -0.5F * light[cell], light[cell]); });
}

void stitch_mask(const Seams& seams, const Pages& pages, Plane<float>& mask, const ProgressScope& scope) {
    if (seams.sides.empty()) return;
    const auto freedom = [](float visibility) { return 4 * visibility * (1 - visibility); };
    const Plane<float> change =
        Stitcher<float, catmull_rom, decltype(freedom)>(seams, pages, mask, freedom).solve(scope);
    parallel_for(mask.size(), [&](size_t cell) { mask[cell] = std::clamp(mask[cell] + change[cell], 0.0F, 1.0F); });
}

}  // namespace gnomon::bake
