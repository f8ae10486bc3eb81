#include "scene/assemble_scene.h"

#include <algorithm>
#include <map>

#include "core/parallel.h"
#include "scene/baked/content_hash.h"
#include "scene/model/attachments.h"
#include "scene/model/model_limits.h"
#include "scene/motion/motion_bounds.h"
#include "scene/origin.h"

namespace gnomon {
namespace {

dvec3 bounding_box_centre(std::span<const dvec3> positions) {
    dvec3 low = positions.front();
    dvec3 high = low;
    for (const dvec3& position : positions) {
        low = glm::min(low, position);
        high = glm::max(high, position);
    }
    return 0.5 * (low + high);
}

/// Adds models to a scene whose origin is chosen.
class SceneAssembler {
public:
    explicit SceneAssembler(Scene& scene) : scene_(scene) {}

    void add(const ModelInstance& instance) {
        scene_.models.push_back(instance.placement);
        scene_.model_instances.push_back(std::make_shared<const ModelInstance>(instance));
        const Model& model = *instance.model;
        if (first_materials_.try_emplace(&model, static_cast<int>(scene_.materials.size())).second) {
            std::ranges::copy(model.materials, std::back_inserter(scene_.materials));
            std::ranges::copy(model.referenced_files, std::back_inserter(scene_.referenced_files));
        }
        if (instance.sky_dome) scene_.sky_dome = instance.sky_dome;
        add_static_primitives(instance);
        if (!instance.dynamic_primitives.empty()) add_dynamic_primitives(instance);
    }

private:
    int mesh_index(const std::shared_ptr<const Model>& owner, const Primitive& primitive) {
        const auto [entry, is_new] = mesh_indices_.try_emplace(&primitive, static_cast<int>(scene_.meshes.size()));
        if (is_new) {
            scene_.meshes.push_back(
                {std::shared_ptr<const Primitive>(owner, &primitive), bounding_box_centre(primitive.positions)});
        }
        return entry->second;
    }

    /// Of the model that was added last.
    std::vector<MeshInstance> mesh_instances(const ModelInstance& instance, std::span<const NodePrimitive> primitives) {
        std::vector<MeshPose> poses = mesh_poses(instance, primitives, 0, scene_.origin);
        std::vector<MeshInstance> made;
        for (size_t index = 0; index < primitives.size(); ++index) {
            const NodePrimitive& drawn = primitives[index];
            made.push_back({.name = instance_name(instance, drawn),
                            .mesh = mesh_index(instance.model, *drawn.primitive),
                            .material = first_materials_.at(instance.model.get()) + drawn.primitive->mesh.material,
                            .model = static_cast<int>(scene_.models.size()) - 1,
                            .casts_shadows = instance.placement.cast_shadows && drawn.primitive->mesh.casts_shadows,
                            .pose = std::move(poses[index]),
                            .deforms = is_skinned(*instance.model, drawn) || !drawn.primitive->targets.empty(),
                            .node = drawn.node,
                            .node_copy = drawn.instance});
        }
        return made;
    }

    /// Sets the instances' bounds, and returns how many triangles each has. That needs their placed meshes, but only
    /// one at a time on each thread.
    template <typename Place>
    std::vector<size_t> measure(std::span<MeshInstance> instances, const Place& place) const {
        std::vector<size_t> triangles(instances.size());
        parallel_for(instances.size(), [&](size_t index) {
            const Mesh mesh = place(instances[index]);
            instances[index].bounds = bounds_of(mesh);
            triangles[index] = mesh.triangles.size();
        });
        for (const MeshInstance& instance : instances) {
            const vec3 farthest = glm::max(-instance.bounds.min, instance.bounds.max);
            if (glm::all(glm::lessThan(farthest, vec3(limits::extent)))) continue;
            fail("{}: mesh \"{}\" reaches past the limit of {:g} m from the scene's middle",
                 to_utf8(scene_.models[instance.model].file), instance.name, limits::extent);
        }
        return triangles;
    }

    void add_static_primitives(const ModelInstance& instance) {
        std::vector<MeshInstance> made = mesh_instances(instance, instance.static_primitives);
        const std::vector<size_t> triangles =
            measure(made, [&](const MeshInstance& each) { return placed_static_mesh(scene_, each); });
        for (size_t index = 0; index < made.size(); ++index) {
            if (triangles[index] == 0) continue;
            scene_.bounds.add(made[index].bounds);
            scene_.triangle_count += triangles[index];
            scene_.static_instances.push_back(std::move(made[index]));
        }
    }

    void add_dynamic_primitives(const ModelInstance& instance) {
        std::vector<MeshInstance> made = mesh_instances(instance, instance.dynamic_primitives);
        const std::vector<size_t> triangles = measure(
            made, [&](const MeshInstance& each) { return posed_mesh(*scene_.meshes[each.mesh].primitive, each.pose); });
        for (size_t index = 0; index < made.size(); ++index) {
            scene_.bounds.add(made[index].bounds);
            scene_.triangle_count += triangles[index];
            scene_.dynamic_triangle_count += triangles[index];
        }
        scene_.motion_boxes.push_back(motion_bounds_of(instance, scene_.origin));
        scene_.motion_bounds.add(scene_.motion_boxes.back());
        if (!(scene_.motion_bounds.diagonal() < limits::motion_extent)) {
            fail("{}: moves past the limit of {:g} m from the scene's middle", to_utf8(instance.placement.file),
                 limits::extent);
        }
        scene_.period = std::max(scene_.period, period_of(instance));
        std::ranges::move(made, std::back_inserter(scene_.dynamic_instances));
        scene_.dynamic_models.push_back(scene_.model_instances.back());
    }

    Scene& scene_;
    std::map<const Model*, int> first_materials_;  // Where each model's materials start among the scene's.
    std::map<const Primitive*, int> mesh_indices_;
};

void add_lights_and_cameras(Scene& scene, const ModelInstance& instance) {
    if (instance.placement.lights) std::ranges::move(lights_of(instance), std::back_inserter(scene.lights));
    if (instance.placement.cameras) {
        std::ranges::move(cameras_of(instance, scene.origin, scene.bounds.diagonal()),
                          std::back_inserter(scene.cameras));
    }
}

/// One origin cannot serve models that are very far apart. This names the first mesh whose shape suffers visibly.
void warn_of_coarse_positions(const Scene& scene, Warnings& warnings) {
    constexpr float max_step_per_diagonal = 1e-3F;  // About a pixel, when the mesh fills the picture.
    constexpr float min_step = 1e-3F;  // Metres. Otherwise any speck at the edge of an ordinary scene would count.
    for (const auto* instances : {&scene.static_instances, &scene.dynamic_instances}) {
        for (const MeshInstance& instance : *instances) {
            const vec3 farthest = glm::max(-instance.bounds.min, instance.bounds.max);
            const float distance = std::max({farthest.x, farthest.y, farthest.z});
            const float step = std::nextafter(distance, infinity) - distance;
            if (step <= max_step_per_diagonal * instance.bounds.diagonal() || step < min_step) continue;
            warnings.push_back(fmt::format(
                "{}: mesh \"{}\" lies {:.3g} m from the scene's middle, so its positions are rounded to {:.3g} m",
                to_utf8(scene.models[instance.model].file), instance.name, glm::length(instance.bounds.centre()),
                step));
            return;
        }
    }
}

}  // namespace

Scene assemble_scene(std::span<const ModelInstance> instances, Warnings& warnings) {
    if (instances.empty()) fail("the scene is empty: it has no [[model]]");
    Scene scene{.origin = choose_origin(instances)};
    SceneAssembler assembler(scene);
    for (const ModelInstance& instance : instances) {
        const size_t before = scene.triangle_count;
        assembler.add(instance);
        if (scene.triangle_count == before && instance.model->lights.empty() && instance.model->cameras.empty() &&
            !instance.sky_dome) {
            warnings.push_back(fmt::format("{}: has no triangles to draw", to_utf8(instance.placement.file)));
        }
    }
    if (scene.triangle_count == 0) {
        fail("{}: has no triangles to draw (points, lines and faces without area are not drawn)",
             to_utf8(instances.front().placement.file));
    }
    // Models may grow from nothing, and the shadows' resolution follows the scene's size.
    constexpr float least_share = 1e-3F;
    if (!scene.motion_bounds.empty() && scene.bounds.diagonal() < least_share * scene.motion_bounds.diagonal())
        scene.bounds.add(scene.motion_bounds);
    if (scene.bounds.diagonal() == 0)
        fail("{}: is scaled to a point at all times", to_utf8(instances.front().placement.file));
    for (const ModelInstance& instance : instances) add_lights_and_cameras(scene, instance);
    warn_of_coarse_positions(scene, warnings);
    scene.content = hash_static_content(scene);
    return scene;
}

}  // namespace gnomon
