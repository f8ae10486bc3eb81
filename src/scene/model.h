// A model file's content in its own space, whatever its format. load_scene places it.
#pragma once

#include <glm/gtc/quaternion.hpp>
#include <optional>

#include "scene/material.h"
#include "scene/mesh.h"
#include "settings/description.h"

namespace gnomon {

struct MorphTarget {
    std::vector<vec3> positions;  // Displacements: empty, or one per vertex.
    std::vector<vec3> normals;
};

/// Four of the joints that move a vertex.
struct Influence {
    uvec4 joints{0};
    vec4 weights{0};
};

struct Primitive {
    Mesh mesh;                     // All but the positions. Its material is one of the model's.
    std::vector<dvec3> positions;  // Doubles, since a file may lie far from its own origin.
    bool flat = false;             // The normals are the triangles' own, in every pose.
    std::vector<MorphTarget> targets;
    std::vector<std::vector<Influence>> influences;  // Sets of one per vertex.
};

struct Transform {
    dvec3 translation{0};
    glm::dquat rotation = glm::identity<glm::dquat>();
    dvec3 scale{1};

    dmat4 matrix() const {
        return glm::scale(glm::translate(dmat4(1), translation) * glm::mat4_cast(glm::normalize(rotation)), scale);
    }
};

struct Node {
    std::string name;
    int parent = -1;  // Parents come before their children.
    Transform transform;
    std::optional<dmat4> matrix;  // Replaces `transform`.
    int shape = -1;
    int skin = -1;
    std::vector<double> weights;   // Of the morph targets.
    std::vector<dmat4> instances;  // Copies of the shape within the node; none means one, in place.
};

struct Skin {
    std::vector<int> joints;
    std::vector<dmat4> joint_from_mesh;
};

enum class Animated { translation, rotation, scale, weights };
enum class Interpolation { linear, step, cubic };

struct Channel {
    int node = 0;
    Animated property = Animated::translation;
    Interpolation interpolation = Interpolation::linear;
    std::vector<float> times;   // Not empty; never decreasing.
    std::vector<float> values;  // Per key: the value, or if cubic the in-tangent, the value and the out-tangent.
};

struct Animation {
    std::string name;
    std::vector<Channel> channels;
    double duration = 0;
};

/// A light or camera at a node's origin, turned along its -Z.
template <typename Thing>
struct Mounted {
    Thing thing;
    int node = 0;
};

struct Model {
    std::vector<Material> materials;
    std::vector<std::vector<Primitive>> shapes;
    std::vector<Node> nodes;
    std::vector<Skin> skins;
    std::vector<Animation> animations;
    std::vector<Mounted<Light>> lights;
    std::vector<Mounted<Camera>> cameras;
    std::vector<Path> companions;  // The other files that were read: materials, buffers and textures.
};

}  // namespace gnomon
