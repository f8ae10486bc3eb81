#include "scene/model_instance.h"

#include <algorithm>
#include <set>

#include "core/error.h"
#include "core/parallel.h"
#include "scene/model_limits.h"
#include "scene/motion.h"

namespace gnomon {
namespace {

/// Evenly over a loop, both ends included: 30 a second, within reason. Just 0 if there is no loop.
std::vector<double> sample_times(double period, int most) {
    if (period <= 0) return {0};
    const int steps = static_cast<int>(std::clamp(std::round(period * 30), 32.0, static_cast<double>(most)));
    std::vector<double> times(steps + 1, period);
    for (int step = 0; step < steps; ++step) times[step] = period * step / steps;
    return times;
}

std::string animation_names(const Model& model) {
    std::string names = "\"none\"";
    for (const Animation& animation : model.animations) names += fmt::format(", \"{}\"", animation.name);
    return names;
}

std::string part_name(const Actor& actor, const Part& part) {
    const ModelPlacement& placement = actor.placement;
    const std::string& node = actor.model->nodes[part.node].name;
    const std::string& own = node.empty() ? part.primitive->mesh.name : node;
    const std::string model = placement.name.empty() ? to_utf8(placement.file.stem()) : placement.name;
    return own.empty() || own == model ? model : model + "/" + own;
}

void add_corners(Bounds& bounds, const Bounds& box, const dmat4& transform) {
    for (int corner = 0; corner < 8; ++corner) {
        const vec3 point = glm::mix(box.min, box.max, glm::bvec3(corner & 1, corner & 2, corner & 4));
        bounds.add(vec3(transform * dvec4(point, 1)));
    }
}

/// Of the moving parts through their animation, in the model's space less `anchor`.
Bounds animated_bounds(const Actor& actor, const dvec3& anchor) {
    const Model& model = *actor.model;
    const std::vector<double> times = sample_times(duration_of(model, actor.playlist), 120);
    std::vector<Bounds> by_time(times.size());
    parallel_for(times.size(), [&](size_t index) {
        const Pose pose = pose_at(model, actor.playlist, times[index]);
        for (const Part& part : actor.moving_parts) {
            by_time[index].add(bounds_of(posed_mesh(model, part, pose, glm::translate(dmat4(1), -anchor))));
        }
    });
    Bounds bounds;
    for (const Bounds& each : by_time) bounds.add(each);
    return bounds;
}

/// Of a box about the model's position, through every turn that the spin and the path can give it.
Bounds turned_bounds(const ModelPlacement& placement, const Bounds& box, const dvec3& anchor) {
    const auto turned = [&](double time) {
        return glm::translate(dmat4(dmat3(world_from_model(placement, time))), anchor);
    };
    Bounds bounds;
    add_corners(bounds, box, turned(0));
    const auto turns = [](const PathKey& key) { return key.rotation.has_value(); };
    const int spin_axes = (placement.spin.x != 0) + (placement.spin.y != 0) + (placement.spin.z != 0);
    if (spin_axes > 1 || std::ranges::any_of(placement.path, turns)) {
        const float radius = glm::length(glm::max(glm::abs(bounds.min), glm::abs(bounds.max)));
        return {vec3(-radius), vec3(radius)};
    }
    for (int degree = 1; spin_axes == 1 && degree < 360; ++degree) {
        add_corners(bounds, box, turned(degree / glm::length(placement.spin)));
    }
    return bounds;
}

/// Adds two times close before each jump of a node or its parents, and two from it on. A spline through them keeps
/// the jump a cut, and takes no speed from it.
void add_cuts(std::vector<double>& times, const Actor& actor, int node) {
    constexpr double instant = 1e-4;
    constexpr size_t most_cuts = 600;  // More are a motion, sampled in steps.
    std::set<int> carriers;
    for (; node >= 0; node = actor.model->nodes[node].parent) carriers.insert(node);
    std::set<double> cuts;
    for (const size_t index : actor.playlist) {
        for (const Channel& channel : actor.model->animations[index].channels) {
            if (channel.interpolation != Interpolation::step || !carriers.contains(channel.node)) continue;
            cuts.insert(channel.times.begin(), channel.times.end());
        }
    }
    if (cuts.size() > most_cuts) return;
    const double period = times.back();
    for (const double cut : cuts) {
        for (const int step : {-2, -1, 0, 1}) times.push_back(std::clamp(cut + step * instant, 0.0, period));
    }
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end()), times.end());
}

/// A node's frame in the world through one loop, or just once if it stands still.
std::vector<std::pair<double, dmat4>> frames_of(const Actor& actor, int node) {
    const bool animated = node_motions(*actor.model, actor.playlist)[node].moves;
    const double period =
        std::max(period_of(actor.placement), animated ? duration_of(*actor.model, actor.playlist) : 0);
    std::vector<std::pair<double, dmat4>> frames;
    std::vector<double> times = sample_times(period, 600);
    add_cuts(times, actor, node);
    for (const double time : times) {
        const Pose pose = pose_at(*actor.model, actor.playlist, time);
        frames.emplace_back(time, world_from_model(actor.placement, time) * pose.model_from_node[node]);
        const dmat4& frame = frames.back().second;
        const double size =
            glm::length(frame[0]) + glm::length(frame[1]) + glm::length(frame[2]) + glm::length(frame[3]);
        if (!(size < limits::extent)) {
            fail("{}: a light or camera lies past the limit of {:g} m", to_utf8(actor.placement.file), limits::extent);
        }
    }
    return frames;
}

dvec3 axis_of(const dmat4& frame, int axis) {
    const dvec3 column = frame[axis];
    return glm::length(column) > 0 ? glm::normalize(column) : dmat3(1)[axis];
}

/// A scaled model is the same picture at another size, so its lights' reach and cameras' planes scale with it.
double mean_scale(const ModelPlacement& placement) {
    return std::cbrt(std::abs(placement.scale.x * placement.scale.y * placement.scale.z));
}

}  // namespace

Actor make_actor(const ModelPlacement& placement, int index, std::shared_ptr<const Model> model, int first_material) {
    const std::optional<Playlist> playlist = choose_animations(*model, placement.animation);
    if (!playlist) {
        fail("{}: has no animation \"{}\"; choose from {}", to_utf8(placement.file), placement.animation,
             animation_names(*model));
    }
    Actor actor{placement, index, std::move(model), first_material, *playlist};
    const std::vector<NodeMotion> motions = node_motions(*actor.model, actor.playlist);
    for (const Part& part : parts_of(*actor.model)) {
        (placement.dynamic || motions[part.node].shape_changes ? actor.moving_parts : actor.still_parts)
            .push_back(part);
    }
    return actor;
}

std::vector<Mesh> meshes_at(const Actor& actor, std::span<const Part> parts, double time, const dvec3& origin) {
    const Pose pose = pose_at(*actor.model, actor.playlist, time);
    dmat4 scene_from_model = world_from_model(actor.placement, time);
    scene_from_model[3] -= dvec4(origin, 0);
    std::vector<Mesh> meshes(parts.size());
    parallel_for(parts.size(), [&](size_t index) {
        Mesh& mesh = meshes[index];
        mesh = posed_mesh(*actor.model, parts[index], pose, scene_from_model);
        mesh.name = part_name(actor, parts[index]);
        mesh.material += actor.first_material;
        mesh.model = actor.index;
        mesh.casts_shadows = actor.placement.cast_shadows;
    });
    return meshes;
}

double period_of(const Actor& actor) {
    if (actor.moving_parts.empty()) return 0;
    return std::max(period_of(actor.placement), duration_of(*actor.model, actor.playlist));
}

Bounds motion_bounds_of(const Actor& actor, const dvec3& origin) {
    if (actor.moving_parts.empty()) return {};
    const ModelPlacement& placement = actor.placement;
    const Part& first = actor.moving_parts.front();
    const dvec3 anchor = model_from_part(*actor.model, first, pose_at(*actor.model, actor.playlist, 0)) *
                         dvec4(first.primitive->positions.front(), 1);
    const Bounds box = animated_bounds(actor, anchor);
    Bounds bounds;
    if (period_of(placement) == 0) {
        add_corners(bounds, box,
                    glm::translate(glm::translate(dmat4(1), -origin) * world_from_model(placement, 0), anchor));
        return bounds;
    }
    // The animation, the spin and the path each loop in their own time, so any pose may meet any place.
    const Bounds turned = turned_bounds(placement, box, anchor);
    std::vector<double> times = sample_times(period_of(placement.path), 600);
    for (const PathKey& key : placement.path) times.push_back(key.time);
    for (const double time : times) {
        add_corners(bounds, turned, glm::translate(dmat4(1), dvec3(world_from_model(placement, time)[3]) - origin));
    }
    return bounds;
}

std::vector<Light> lights_of(const Actor& actor) {
    const double scale = mean_scale(actor.placement);
    std::vector<Light> lights;
    for (const auto& [original, node] : actor.model->lights) {
        Light& light = lights.emplace_back(original);
        const bool has_position = light.type != LightType::directional;
        for (const auto& [time, frame] : frames_of(actor, node)) {
            PathKey& key = light.path.emplace_back(PathKey{.time = time});
            if (has_position) key.position = frame[3];
            if (light.type != LightType::point) key.direction = -axis_of(frame, 2);
        }
        light.position = light.path.front().position.value_or(light.position);
        light.direction = light.path.front().direction.value_or(light.direction);
        if (light.path.size() == 1) light.path.clear();
        if (has_position) {
            light.intensity *= scale * scale;
            light.range *= scale;
            light.size *= scale;
            if (!light.path.empty()) light.bake = LightBake::off;  // A bake holds one moment.
        }
    }
    return lights;
}

std::vector<Camera> cameras_of(const Actor& actor, const dvec3& scene_middle, double scene_size) {
    std::vector<Camera> cameras;
    for (const auto& [original, node] : actor.model->cameras) {
        Camera& camera = cameras.emplace_back(original);
        const auto frames = frames_of(actor, node);
        const dmat4& start = frames.front().second;
        // The target is what the viewer orbits: level with the scene's middle, where that is ahead.
        const double reach = std::max(glm::dot(dvec3(start[3]) - scene_middle, axis_of(start, 2)), 0.1 * scene_size);
        const auto target = [&](const dmat4& frame) { return dvec3(frame[3]) - axis_of(frame, 2) * reach; };
        camera.position = start[3];
        camera.target = target(start);
        camera.up = axis_of(start, 1);
        if (frames.size() > 1) {
            const bool stays_level = std::ranges::all_of(frames, [](const auto& timed) {
                return std::abs(axis_of(timed.second, 0).y) < 1e-3 && axis_of(timed.second, 1).y > 1e-3;
            });
            if (stays_level) camera.up = {0, 1, 0};
            for (const auto& [time, frame] : frames) {
                camera.path.push_back({.time = time, .position = frame[3], .target = target(frame)});
                if (!stays_level) camera.path.back().up = axis_of(frame, 1);
            }
        }
        for (std::optional<double>* length : {&camera.ortho_height, &camera.near_plane, &camera.far_plane}) {
            if (length->has_value()) **length *= mean_scale(actor.placement);
        }
    }
    return cameras;
}

}  // namespace gnomon
