#pragma once

#include <memory>
#include <set>
#include <span>

#include "core/error.h"
#include "core/hash.h"
#include "scene/material.h"
#include "scene/mesh.h"
#include "settings/description.h"

namespace gnomon {

struct MovingParts;

/// A description's models, loaded and placed. Positions are in *scene space*: world space less `origin`, so that
/// floats stay precise however far from the world's origin the models stand.
struct Scene {
    dvec3 origin{0};
    std::vector<ModelPlacement> models;  // What it was loaded from.
    std::vector<Path> companions;        // The files that those refer to.
    std::vector<Material> materials;
    std::vector<Mesh> static_meshes;            // Instances are expanded.
    std::shared_ptr<const MovingParts> moving;  // Null where nothing is dynamic.
    Bounds bounds;                              // Of everything, at time 0.
    Bounds motion_bounds;                       // Of the dynamic meshes, over all time.
    size_t triangle_count = 0;
    double period = 0;  // Seconds: the longest loop among the models; 0 where none moves.
    Hash content;       // Of the static meshes, their materials and textures.

    // What the model files bring, in world space.
    std::vector<Light> lights;
    std::vector<Camera> cameras;
};

/// In scene space. Only positions, normals and winding depend on the time; a pose may collapse triangles.
std::vector<Mesh> dynamic_meshes_at(const Scene& scene, double time);

/// The files that the description names, and those that its models refer to.
std::set<Path> files_read_for(const SceneDescription& description, const Scene& scene);

}  // namespace gnomon
