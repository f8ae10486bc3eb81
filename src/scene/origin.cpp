#include "scene/origin.h"

#include <algorithm>
#include <functional>
#include <map>

#include "scene/motion/motion.h"

namespace gnomon {
namespace {

struct PlacedPrimitive {
    const Primitive* primitive = nullptr;
    dmat4 world_from_mesh{1};
};

/// The primitives of one model that count towards the origin. Never empty.
using PlacedModel = std::vector<PlacedPrimitive>;

std::vector<PlacedModel> models_that_count(std::span<const ModelInstance> instances) {
    const bool any_static =
        std::ranges::any_of(instances, [](const ModelInstance& each) { return !each.static_primitives.empty(); });
    std::vector<PlacedModel> models;
    for (const ModelInstance& instance : instances) {
        const ModelPose pose = pose_at(*instance.model, instance.animations, 0);
        const dmat4 world = world_from_model(instance.placement, 0);
        PlacedModel placed;
        for (const NodePrimitive& drawn : any_static ? instance.static_primitives : instance.dynamic_primitives) {
            placed.push_back({drawn.primitive, world * model_from_mesh(*instance.model, drawn, pose)});
        }
        if (!placed.empty()) models.push_back(std::move(placed));
    }
    return models;
}

/// The sum of the triangles' corners, with their count in w.
dvec4 corner_sum(const Primitive& primitive) {
    dvec4 sum(0);
    for (const uvec3& corners : primitive.mesh.triangles) {
        for (int corner = 0; corner < 3; ++corner) sum += dvec4(primitive.positions[corners[corner]], 1);
    }
    return sum;
}

dvec3 mean_corner(std::span<const PlacedModel> models) {
    std::map<const Primitive*, dvec4> corner_sums;
    dvec4 total(0);
    for (const PlacedModel& model : models) {
        for (const auto& [primitive, world_from_mesh] : model) {
            const auto [entry, is_new] = corner_sums.try_emplace(primitive);
            if (is_new) entry->second = corner_sum(*primitive);
            total += world_from_mesh * entry->second;
        }
    }
    return total.w > 0 ? dvec3(total) / total.w : dvec3(0);
}

size_t triangles_in(const PlacedModel& model) {
    size_t count = 0;
    for (const PlacedPrimitive& placed : model) count += placed.primitive->mesh.triangles.size();
    return count;
}

struct TriangleSample {
    dvec3 centre{0};  // World space.
    double longest_edge = 0;
    double weight = 0;
};

/// Adds up to `max_count` evenly spaced triangles of a model, which share `weight`.
void sample_model(std::vector<TriangleSample>& samples, const PlacedModel& model, size_t max_count, double weight) {
    const size_t triangles = triangles_in(model);
    const size_t count = std::min(triangles, max_count);
    auto placed = model.begin();
    size_t first = 0;  // The number of `placed`'s first triangle, among the model's.
    for (size_t sample = 0; sample < count; ++sample) {
        const size_t number = (2 * sample + 1) * triangles / (2 * count);
        while (number >= first + placed->primitive->mesh.triangles.size()) {
            first += (placed++)->primitive->mesh.triangles.size();
        }
        const uvec3 corners = placed->primitive->mesh.triangles[number - first];
        const auto corner = [&](int index) {
            return dvec3(placed->world_from_mesh * dvec4(placed->primitive->positions[corners[index]], 1));
        };
        const dvec3 a = corner(0), b = corner(1), c = corner(2);
        if (!has_area(a, b, c)) continue;
        samples.push_back({(a + b + c) / 3.0, std::max({glm::distance(a, b), glm::distance(b, c), glm::distance(c, a)}),
                           weight / static_cast<double>(count)});
    }
}

/// Each model has one vote, so that a detailed stray does not outvote a set of simple models. One more vote is shared
/// by triangle count, which decides between equally many models. If that ties too, the first model wins.
std::vector<TriangleSample> sample_triangles(std::span<const PlacedModel> models) {
    constexpr size_t sample_budget = 4096;  // Finds a median to about 1% of the triangles.
    constexpr double tie_break = 1e-6;  // Votes: more than the rounding of their sum, and too few to matter otherwise.
    double all_triangles = 0;
    for (const PlacedModel& model : models) all_triangles += static_cast<double>(triangles_in(model));
    std::vector<TriangleSample> samples;
    for (const PlacedModel& model : models) {
        const double votes =
            1 + static_cast<double>(triangles_in(model)) / all_triangles + (samples.empty() ? tie_break : 0);
        sample_model(samples, model, std::max<size_t>(sample_budget / models.size(), 1), votes);
    }
    return samples;
}

/// The value that `fraction` of the weight lies at or below.
template <typename Value>
double weighted_quantile(std::vector<TriangleSample> samples, double fraction, const Value& value) {
    std::ranges::stable_sort(samples, {}, value);
    double remaining = 0;
    for (const TriangleSample& sample : samples) remaining += sample.weight * fraction;
    for (const TriangleSample& sample : samples) {
        remaining -= sample.weight;
        if (remaining <= 0) return value(sample);
    }
    return value(samples.back());
}

}  // namespace

dvec3 choose_origin(std::span<const ModelInstance> instances) {
    const std::vector<PlacedModel> models = models_that_count(instances);
    const dvec3 mean = mean_corner(models);
    const std::vector<TriangleSample> samples = sample_triangles(models);
    if (samples.empty()) return mean;

    // The medians along the axes may meet in empty space, so take the triangle nearest to them.
    dvec3 median(0);
    for (int axis = 0; axis < 3; ++axis) {
        median[axis] =
            weighted_quantile(samples, 0.5, [axis](const TriangleSample& each) { return each.centre[axis]; });
    }
    const auto from_median = [&](const TriangleSample& each) { return glm::distance(each.centre, median); };
    const dvec3 median_triangle = std::ranges::min(samples, {}, from_median).centre;

    // The size of the main group: the radius that holds a quarter of the votes, or a typical edge if it is only a few
    // large triangles. Floats have 24 bits, so at the limit below they still place it to 1/8000 of that size.
    constexpr double max_sizes_away = 1024;
    const auto from_middle = [&](const TriangleSample& each) { return glm::distance(each.centre, median_triangle); };
    const double size = std::max(weighted_quantile(samples, 0.25, from_middle),
                                 weighted_quantile(samples, 0.5, std::mem_fn(&TriangleSample::longest_edge)));
    return glm::distance(mean, median_triangle) > max_sizes_away * size ? median_triangle : mean;
}

}  // namespace gnomon
