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

double size_of(const dmat4& matrix) {
    return glm::length(matrix[0]) + glm::length(matrix[1]) + glm::length(matrix[2]) + glm::length(matrix[3]);
}

/// When all the loops end together, or else the longest.
double path_period(std::span<const Driver> drivers, const ModelPlacement& placement) {
    std::vector<double> loops = loops_of(placement);
    for (const Driver& driver : drivers) loops.push_back(driver.duration);
    return common_period(loops).value_or(std::ranges::max(loops));
}

/// The times of a channel's STEP keys, or of both ends of a far quicker move than its neighbours within a frame or two,
/// which is how a cut is exported in linear keys.
std::vector<float> jumps_in(const Channel& channel) {
    if (channel.interpolation == Interpolation::step) return channel.times;
    if (channel.interpolation == Interpolation::cubic) return {};
    constexpr double longest_cut = 0.1, least_speedup = 4;
    const std::vector<float>& times = channel.times;
    const size_t width = channel.values.size() / times.size();
    std::vector<double> speeds(times.size() + 1);  // On the way to each key.
    for (size_t at = width; at < channel.values.size(); ++at) {
        const size_t key = at / width;
        const double change = std::abs(channel.values[at] - channel.values[at - width]);
        if (change > 0) speeds[key] += change / std::max(times[key] - times[key - 1], 1e-9F);
    }
    std::vector<float> jumps;
    for (size_t key = 1; key < times.size(); ++key) {
        const bool is_sudden = speeds[key] > least_speedup * std::max(speeds[key - 1], speeds[key + 1]);
        if (is_sudden && times[key] - times[key - 1] < longest_cut)
            jumps.insert(jumps.end(), {times[key - 1], times[key]});
    }
    return jumps;
}

/// The node or an ancestor may jump, as at a camera cut. This adds two samples just before each jump and two from it
/// on, so that a spline through the samples neither smooths the jump nor overshoots after it.
void add_jump_times(std::vector<double>& times, std::span<const Driver> drivers) {
    constexpr double gap = 1e-4;       // Seconds between those samples: far less than a frame.
    constexpr size_t max_jumps = 600;  // More than this is continuous motion that was exported in steps.
    const double period = times.back();
    std::set<double> jumps;
    for (const auto& [channel, duration] : drivers) {
        const std::vector<float> own = jumps_in(*channel);
        for (size_t loop = 0; loop <= max_jumps && static_cast<double>(loop) * duration < period; ++loop) {
            for (const float time : own) jumps.insert(static_cast<double>(loop) * duration + time);
            if (jumps.size() > max_jumps) return;
        }
    }
    for (const double jump : jumps) {
        for (const int step : {-2, -1, 0, 1}) times.push_back(std::clamp(jump + step * gap, 0.0, period));
    }
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end()), times.end());
}

/// Drops the samples within a rest or a steady straight move. Two stay at each end, so the spline does not change.
std::vector<NodeSample> thinned(const std::vector<NodeSample>& samples) {
    constexpr double tolerance = 1e-11;  // Only rounding, since the errors of a long run add up.
    std::vector<bool> is_steady(samples.size());
    for (size_t index = 1; index + 1 < samples.size(); ++index) {
        const NodeSample &before = samples[index - 1], &own = samples[index], &after = samples[index + 1];
        const double share = (own.time - before.time) / (after.time - before.time);
        const dmat4 bend =
            own.world_from_node - before.world_from_node - (after.world_from_node - before.world_from_node) * share;
        is_steady[index] = before.visible == own.visible && own.visible == after.visible && size_of(bend) < tolerance;
    }
    std::vector<NodeSample> kept;
    for (size_t index = 0; index < samples.size(); ++index) {
        if (!is_steady[index] || !is_steady[index - 1] || !is_steady[index + 1]) kept.push_back(samples[index]);
    }
    return kept;
}

/// For each light or camera, its node's transform through one loop, or just once if it stands still. Those that are
/// wanted at the same time are posed together, since they may share ancestors.
template <typename Attached>
std::vector<std::vector<NodeSample>> sample_nodes(const ModelInstance& instance,
                                                  const std::vector<Attached>& attached) {
    if (attached.empty()) return {};
    constexpr int shared_steps = 300'000, least_steps = 600;  // Each may become a key, which side files write out.
    const int max_steps = std::clamp(shared_steps / static_cast<int>(attached.size()), least_steps, most_key_steps);
    const Model& model = *instance.model;
    const std::vector<NodeMotion> motions = node_motions(model, instance.animations);
    const NodePoser poser(model, instance.animations);
    std::map<double, std::vector<size_t>> wanted_at;
    for (size_t index = 0; index < attached.size(); ++index) {
        const int node = attached[index].node;
        const auto drivers = motions[node].moves ? poser.drivers_above(node) : std::vector<Driver>();
        std::vector<double> times = loop_sample_times(path_period(drivers, instance.placement), max_steps);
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
            if (!(size_of(transform) < limits::extent)) {
                fail("{}: a light or camera lies past the limit of {:g} m", to_utf8(instance.placement.file),
                     limits::extent);
            }
            samples[index].push_back({time, transform, pose.visible});
        }
    }
    for (std::vector<NodeSample>& own : samples) own = thinned(own);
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

Light scaled_light(Light light, const ModelPlacement& placement) {
    if (light.type == LightType::directional) return light;
    const double scale = mean_scale(placement);
    light.intensity *= scale * scale;
    light.range *= scale;
    light.size *= scale;
    return light;
}

std::vector<Light> lights_of(const ModelInstance& instance) {
    std::vector<Light> lights;
    const auto samples = sample_nodes(instance, instance.model->lights);
    for (const auto& [original, node] : instance.model->lights) {
        Light& light = lights.emplace_back(scaled_light(original, instance.placement));
        const bool has_position = light.type != LightType::directional;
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
