// Morphing, skinning and transforming the vertices of one mesh, in double precision.
#pragma once

#include <vector>

#include "scene/model/mesh.h"

namespace gnomon {

struct Primitive;

/// Where one copy of a mesh stands at one moment, and how it is deformed.
struct MeshPose {
    dmat4 scene_from_mesh{1};           // If skinned, the first joint's matrix; it then decides only the winding.
    std::vector<double> morph_weights;  // Empty for a mesh without morph targets.
    std::vector<dmat4> joint_matrices;  // From the mesh's bind pose to scene space. Empty unless skinned.
};

/// In scene space; one of each per vertex.
struct PosedVertices {
    std::vector<vec3> positions;
    std::vector<vec3> normals;
    std::vector<vec4> tangents;  // Or none.
    std::vector<vec4> colors;    // None unless a morph target changes them.
};

/// Whether a transform turns anticlockwise triangles clockwise.
bool mirrors(const dmat4& transform);

/// The inverse transpose, up to a positive factor. Unlike the inverse, it also exists where a scale is zero.
dmat3 normal_matrix(const dmat3& transform);

PosedVertices posed_vertices(const Primitive& primitive, const MeshPose& pose);

/// The whole mesh with its vertices posed. If the pose mirrors it, the winding is reversed so that fronts stay fronts.
Mesh posed_mesh(const Primitive& primitive, const MeshPose& pose);

}  // namespace gnomon
