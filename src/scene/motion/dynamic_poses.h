// The dynamic instances as a rasteriser wants them: meshes to upload once, and a matrix for each on every frame.
#pragma once

#include "scene/scene.h"

namespace gnomon {

/// An instance's mesh in its *local space*: as in its file, undeformed, but moved so that its bounding box is centred
/// on the origin, where floats are precise. It never changes, and instances with the same `mesh` differ only in name,
/// model and `casts_shadows`.
Mesh local_mesh(const Scene& scene, const MeshInstance& instance);

/// How to draw one dynamic instance's local mesh at one moment.
struct DynamicPose {
    /// From local space, and finite; a scale may be zero. The identity if the instance deforms.
    dmat4 scene_from_mesh{1};

    /// Turns the normals to match. Its largest element is 1 or -1. Normalise the result, which can be zero if a scale
    /// is zero.
    mat3 normal_matrix{1};

    /// The triangles' fronts wind clockwise in this pose. It can be true for an instance that deforms, too.
    bool mirrored = false;

    /// Empty for a rigid instance. For one that deforms, they replace the local mesh's, and are in scene space.
    PosedVertices vertices;
};

/// For the local mesh of a rigid instance, static or dynamic.
DynamicPose rigid_pose(const SharedMesh& mesh, const MeshPose& pose);

/// One for each of the scene's `dynamic_instances`, in order. No vertex of a rigid instance is touched.
std::vector<DynamicPose> dynamic_poses_at(const Scene& scene, double time);

}  // namespace gnomon
