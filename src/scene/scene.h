// The loaded world as plain data. Each mesh is held once, and instances place it.
#pragma once

#include <memory>
#include <span>

#include "core/error.h"
#include "core/hash.h"
#include "scene/light/sky.h"
#include "scene/model/material.h"
#include "scene/model/mesh.h"
#include "scene/motion/mesh_pose.h"
#include "settings/description.h"

namespace gnomon {

struct ModelInstance;

/// A mesh as its file has it, in its own space.
struct SharedMesh {
    std::shared_ptr<const Primitive> primitive;
    dvec3 centre{0};  // Of its bounding box. A file may place its vertices far from its own origin.
};

/// One copy of a mesh in the scene.
struct MeshInstance {
    std::string name;  // For messages and exports: "model/node".
    int mesh = 0;      // Index into Scene::meshes.
    int material = 0;  // Index into Scene::materials.
    int model = 0;     // Index into Scene::models.
    bool casts_shadows = true;
    MeshPose pose;  // At time 0.
    Bounds bounds;  // At time 0, in scene space.

    /// Whether it is skinned or has morph targets. If not, it is rigid: a matrix alone places it.
    bool deforms = false;

    size_t node = 0;       // The node of its model that draws it,
    size_t node_copy = 0;  // and which of that node's `instances` it is.
};

/// The models of a scene file, loaded and placed. Positions are in *scene space*, which is world space less `origin`.
/// Floats then stay precise however far the models stand from the world's origin.
struct Scene {
    dvec3 origin{0};
    std::vector<ModelPlacement> models;                                 // The [[model]] tables that it was loaded from.
    std::vector<std::shared_ptr<const ModelInstance>> model_instances;  // One for each of `models`.
    std::vector<Path> referenced_files;  // The materials, buffers and textures that the model files name.
    std::vector<Material> materials;
    std::vector<SharedMesh> meshes;

    std::vector<MeshInstance> static_instances;   // They never move, and are baked. Each has a triangle with area.
    std::vector<MeshInstance> dynamic_instances;  // See scene/motion/dynamic_poses.h.
    /// The models that drive `dynamic_instances`, which lists their dynamic primitives in this order.
    std::vector<std::shared_ptr<const ModelInstance>> dynamic_models;

    Bounds bounds;                      // Of all instances, at time 0.
    Bounds motion_bounds;               // Of the dynamic instances, over all time.
    std::vector<Bounds> motion_boxes;   // The same for each of `dynamic_models`.
    size_t triangle_count = 0;          // Of all instances.
    size_t dynamic_triangle_count = 0;  // Of the dynamic instances.
    double period = 0;                  // Seconds: the longest loop among the models; 0 if none moves.
    Hash content;                       // Of the static instances with their meshes, materials and textures.

    std::shared_ptr<const SkyDome> sky_dome;  // Null unless a model brings its own sky. That has no instances.

    // The lights and cameras inside the model files, in world space.
    std::vector<Light> lights;
    std::vector<Camera> cameras;

    bool has_dynamic_instances() const { return !dynamic_instances.empty(); }
};

// Baking and ray tracing work on *placed* meshes: a copy of the vertices for each instance, in scene space. The scene
// does not keep these, so hold the result for as long as it is needed.

/// One of `static_instances`, without the triangles that a zero scale or the rounding to floats has collapsed.
Mesh placed_static_mesh(const Scene& scene, const MeshInstance& instance);

/// One for each of `static_instances`, in order.
std::vector<Mesh> placed_static_meshes(const Scene& scene);

/// One for each of `dynamic_instances`, in order. Only positions, normals and winding depend on the time, so
/// triangles that the pose collapses are kept.
std::vector<Mesh> dynamic_meshes_at(const Scene& scene, double time);

}  // namespace gnomon
