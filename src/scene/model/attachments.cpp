#include "scene/model/attachments.h"

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "core/error.h"
#include "scene/model/model_limits.h"
#include "scene/motion/motion.h"

namespace gnomon {
namespace {

struct NodeSample {
    double time = 0;
    dmat4 world_from_node{1};
    bool visible = true;
};

/// When all the loops end together, or else the longest. A path has too few keys for a longer wait.
double common_period(std::span<const Driver> drivers, double placement_period) {
    constexpr double longest_wait = 60, tolerance = 1e-3;  // Seconds.
    constexpr int most_loops = 16;
    std::vector periods{placement_period};
    for (const Driver& driver : drivers) periods.push_back(driver.duration);
    const double longest = std::ranges::max(periods);
    for (int loops = 1; loops <= most_loops && loops * longest <= longest_wait; ++loops) {
        const auto ends = [&](double own) {
            return own == 0 || std::abs(std::remainder(loops * longest, own)) < tolerance;
        };
        if (std::ranges::all_of(periods, ends)) return loops * longest;
    }
    return longest;
}

/// A STEP key on the node or an ancestor is a jump, such as a camera cut. This adds two samples just before each and
/// two from it on, so that a spline through the samples neither smooths the jump nor overshoots after it.
void add_jump_times(std::vector<double>& times, std::span<const Driver> drivers) {
    constexpr double gap = 1e-4;       // Seconds between those samples: far less than a frame.
    constexpr size_t max_jumps = 600;  // More than this is continuous motion that was exported in steps.
    const double period = times.back();
    std::set<double> jumps;
    for (const auto& [channel, duration] : drivers) {
        if (channel->interpolation != Interpolation::step) continue;
        for (size_t loop = 0; loop <= max_jumps && static_cast<double>(loop) * duration < period; ++loop) {
            for (const float time : channel->times) jumps.insert(static_cast<double>(loop) * duration + time);
            if (jumps.size() > max_jumps) return;
        }
    }
    for (const double jump : jumps) {
        for (const int step : {-2, -1, 0, 1}) times.push_back(std::clamp(jump + step * gap, 0.0, period));
    }
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end()), times.end());
}

/// For each light or camera, its node's transform through one loop, or just once if it stands still. Those that are
/// wanted at the same time are posed together, since they may share ancestors.
template <typename Attached>
std::vector<std::vector<NodeSample>> sample_nodes(const ModelInstance& instance,
                                                  const std::vector<Attached>& attached) {
    if (attached.empty()) return {};
    constexpr int max_steps = 600;  // Each becomes a key of a path, which side files write out.
    const Model& model = *instance.model;
    const std::vector<NodeMotion> motions = node_motions(model, instance.animations);
    const NodePoser poser(model, instance.animations);
    const double placement_period = period_of(instance.placement);
    std::map<double, std::vector<size_t>> wanted_at;
    for (size_t index = 0; index < attached.size(); ++index) {
        const int node = attached[index].node;
        const auto drivers = motions[node].moves ? poser.drivers_above(node) : std::vector<Driver>();
        std::vector<double> times = loop_sample_times(common_period(drivers, placement_period), max_steps);
        add_jump_times(times, drivers);
        for (const double time : times) wanted_at[time].push_back(index);
    }

    std::vector<std::vector<NodeSample>> samples(attached.size());
    for (const auto& [time, indices] : wanted_at) {
        const dmat4 placed = world_from_model(instance.placement, time);
        std::vector<int> nodes(indices.size());
        std::ranges::transform(indices, nodes.begin(), [&](size_t index) { return attached[index].node; });
        const std::map<int, NodePose> poses = poser.poses_of(nodes, time);
        for (const size_t index : indices) {
            const NodePose& pose = poses.at(attached[index].node);
            const dmat4 transform = placed * pose.model_from_node;
            const double size = glm::length(transform[0]) + glm::length(transform[1]) + glm::length(transform[2]) +
                                glm::length(transform[3]);
            if (!(size < limits::extent)) {
                fail("{}: a light or camera lies past the limit of {:g} m", to_utf8(instance.placement.file),
                     limits::extent);
            }
            samples[index].push_back({time, transform, pose.visible});
        }
    }
    return samples;
}

/// Of unit length. An axis that is scaled to zero keeps the world's direction.
dvec3 axis_of(const dmat4& transform, int axis) {
    const dvec3 column = transform[axis];
    return glm::length(column) > 0 ? glm::normalize(column) : dmat3(1)[axis];
}

/// A scaled model should look the same at its new size, so its lights' ranges and its cameras' planes scale by this.
double mean_scale(const ModelPlacement& placement) {
    return std::cbrt(std::abs(placement.scale.x * placement.scale.y * placement.scale.z));
}

/// The camera has no roll, is upright, and does not look straight up or down. The world's up vector then serves it.
bool is_level(const NodeSample& sample) {
    constexpr double tolerance = 1e-3;  // The sine of 0.06 degrees.
    return std::abs(axis_of(sample.world_from_node, 0).y) < tolerance &&
           axis_of(sample.world_from_node, 1).y > tolerance;
}

}  // namespace

std::vector<Light> lights_of(const ModelInstance& instance) {
    const double scale = mean_scale(instance.placement);
    std::vector<Light> lights;
    const auto samples = sample_nodes(instance, instance.model->lights);
    for (const auto& [original, node] : instance.model->lights) {
        Light& light = lights.emplace_back(original);
        const bool has_position = light.type != LightType::directional;
        if (has_position) {
            light.intensity *= scale * scale;
            light.range *= scale;
            light.size *= scale;
        }
        const std::vector<NodeSample>& own = samples[lights.size() - 1];
        const bool is_switched = !std::ranges::all_of(own, &NodeSample::visible);
        for (const auto& [time, transform, visible] : own) {
            PathKey& key = light.path.emplace_back(PathKey{.time = time});
            if (is_switched) key.intensity = visible ? light.intensity : 0;
            if (has_position) key.position = transform[3];
            if (light.type != LightType::point) key.direction = -axis_of(transform, 2);
        }
        light.position = light.path.front().position.value_or(light.position);
        light.direction = light.path.front().direction.value_or(light.direction);
        if (light.path.size() == 1) {
            light.intensity = light.path.front().intensity.value_or(light.intensity);
            light.path.clear();
        }
        if (has_position && !light.path.empty()) light.bake = LightBake::off;  // A lamp that changes cannot be baked.
    }
    return lights;
}

std::vector<Camera> cameras_of(const ModelInstance& instance, const dvec3& scene_centre, double scene_diagonal) {
    // The viewer orbits the target. It lies at the view depth of the scene's centre, but at least this far ahead.
    const double min_target_distance = 0.1 * scene_diagonal;
    std::vector<Camera> cameras;
    const auto all_samples = sample_nodes(instance, instance.model->cameras);
    for (const auto& [original, node] : instance.model->cameras) {
        Camera& camera = cameras.emplace_back(original);
        const std::vector<NodeSample>& samples = all_samples[cameras.size() - 1];
        const dmat4& start = samples.front().world_from_node;
        const double distance =
            std::max(glm::dot(dvec3(start[3]) - scene_centre, axis_of(start, 2)), min_target_distance);
        const auto target = [&](const dmat4& at) { return dvec3(at[3]) - axis_of(at, 2) * distance; };
        camera.position = start[3];
        camera.target = target(start);
        camera.up = axis_of(start, 1);
        if (samples.size() > 1) {
            const bool stays_level = std::ranges::all_of(samples, is_level);
            if (stays_level) camera.up = {0, 1, 0};
            for (const auto& [time, transform, visible] : samples) {
                camera.path.push_back({.time = time, .position = transform[3], .target = target(transform)});
                if (!stays_level) camera.path.back().up = axis_of(transform, 1);
            }
        }
        for (std::optional<double>* length : {&camera.ortho_height, &camera.near_plane, &camera.far_plane}) {
            if (length->has_value()) **length *= mean_scale(instance.placement);
        }
    }
    return cameras;
}

}  // namespace gnomon
