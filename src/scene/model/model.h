// The content of a model file, in the file's own space. Every format is read into this form, which follows glTF.
#pragma once

#include <glm/gtc/quaternion.hpp>
#include <optional>

#include "scene/model/material.h"
#include "scene/model/mesh.h"
#include "settings/description.h"

namespace gnomon {

/// Displacements from the base mesh. Each list is empty or has one entry per vertex.
struct MorphTarget {
    std::vector<vec3> positions;
    std::vector<vec3> normals;
    std::vector<vec4> colors;  // Unused if the mesh has none.
};

/// Up to four of the joints that skin a vertex: one element of glTF's JOINTS_n and WEIGHTS_n.
struct Influence {
    uvec4 joints{0};
    vec4 weights{0};
};

/// A mesh with one material, and what deforms it.
struct Primitive {
    Mesh mesh;                     // Everything but the positions. Its material indexes Model::materials.
    std::vector<dvec3> positions;  // Doubles, since a file's vertices may lie far from its origin.
    bool flat = false;             // Flat shaded: a pose that deforms it computes the face normals again.
    std::vector<MorphTarget> targets;
    std::vector<std::vector<Influence>> influences;  // Each set has one entry per vertex.
    int file_index = 0;                              // Its position among the primitives of its glTF mesh.
};

struct Transform {
    dvec3 translation{0};
    glm::dquat rotation = glm::identity<glm::dquat>();
    dvec3 scale{1};

    dmat4 matrix() const {
        return glm::scale(glm::translate(dmat4(1), translation) * glm::mat4_cast(glm::normalize(rotation)), scale);
    }
};

/// Splits a matrix without shear into translation, rotation and scale.
inline Transform decomposed(const dmat4& matrix) {
    dmat3 axes(matrix);
    dvec3 scale(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2]));
    if (glm::determinant(axes) < 0) scale.x = -scale.x;
    for (int axis = 0; axis < 3; ++axis) axes[axis] = scale[axis] != 0 ? axes[axis] / scale[axis] : dmat3(1)[axis];
    return {matrix[3], glm::normalize(glm::quat_cast(axes)), scale};
}

/// A node of the file's hierarchy. An index of -1 means none.
struct Node {
    std::string name;
    int parent = -1;  // Parents come before their children.
    Transform transform;
    std::optional<dmat4> matrix;   // If set, it replaces `transform`.
    bool visible = true;           // If not, nor are its children and their lights.
    int shape = -1;                // What it draws: an index into Model::shapes.
    int skin = -1;                 // Index into Model::skins.
    std::vector<double> weights;   // Of the morph targets.
    std::vector<dmat4> instances;  // EXT_mesh_gpu_instancing: copies within the node. If empty, it draws just one.
    int file_index = 0;            // Its position among the nodes of its glTF file.
};

struct Skin {
    std::vector<int> joints;             // Indices of nodes.
    std::vector<dmat4> joint_from_mesh;  // The inverse bind matrices.
};

/// The property of a node that an animation channel drives.
enum class Animated { translation, rotation, scale, weights, visibility };
enum class Interpolation { linear, step, cubic };

/// The keyframes of one property of one node.
struct Channel {
    int node = 0;
    Animated property = Animated::translation;
    Interpolation interpolation = Interpolation::linear;
    std::vector<float> times;   // Seconds. Not empty, and never decreasing.
    std::vector<float> values;  // Per key: the value, or if cubic the in-tangent, the value and the out-tangent.
};

struct Animation {
    std::string name;
    std::vector<Channel> channels;
    double duration = 0;  // Seconds.
};

/// A light or a camera at a node's origin, pointing along the node's -Z.
template <typename Object>
struct Attachment {
    Object object;
    int node = 0;
};

struct Model;

/// Where a model that `part` has changed came from. It keeps the original's nodes, shapes and materials in their
/// places, and adds shapes and materials after them.
struct ModelOrigin {
    std::shared_ptr<const Model> model;
    std::vector<int> shapes;  // For each added shape, the original's that it is a changed copy of.
};

struct Model {
    std::vector<Material> materials;
    std::vector<std::vector<Primitive>> shapes;  // What glTF calls meshes: the primitives that a node draws together.
    std::vector<Node> nodes;
    std::vector<Skin> skins;
    std::vector<Animation> animations;
    std::vector<Attachment<Light>> lights;
    std::vector<Attachment<Camera>> cameras;
    std::vector<Path> referenced_files;  // The other files that were read: materials, buffers and textures.
    ModelOrigin origin;                  // Empty if it is as its file has it.
};

}  // namespace gnomon
