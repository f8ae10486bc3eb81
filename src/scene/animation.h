// Plays a model's animations, and turns its primitives into meshes.
#pragma once

#include <span>

#include "scene/model.h"

namespace gnomon {

/// Indices of the animations that play together.
using Playlist = std::vector<size_t>;

/// By name; "none" for the rest pose. With no name: the first, and each later one that moves only other nodes.
std::optional<Playlist> choose_animations(const Model& model, std::string_view name);

double duration_of(const Model& model, const Playlist& playlist);

struct NodeMotion {
    bool moves = false;          // Its transform changes, or an ancestor's does.
    bool shape_changes = false;  // What it draws moves, by that or by joints or morph targets.
};

std::vector<NodeMotion> node_motions(const Model& model, const Playlist& playlist);

/// One entry per node.
struct Pose {
    std::vector<dmat4> model_from_node;
    std::vector<std::vector<double>> weights;
};

Pose pose_at(const Model& model, const Playlist& playlist, double time);

/// One copy of a primitive in a model.
struct Part {
    const Primitive* primitive = nullptr;
    size_t node = 0;
    size_t instance = 0;
};

std::vector<Part> parts_of(const Model& model);

/// For a skinned part, that of its first joint: good only for telling roughly where it is.
dmat4 model_from_part(const Model& model, const Part& part, const Pose& pose);

/// Morphed, skinned and transformed. A transform that mirrors swaps the winding, so that fronts stay fronts.
Mesh posed_mesh(const Model& model, const Part& part, const Pose& pose, const dmat4& target_from_model);

}  // namespace gnomon
