// Applies a [[model]] table's `part` list to the model.
#pragma once

#include <set>
#include <span>

#include "core/error.h"
#include "scene/model/model.h"

namespace gnomon {

/// The names of the nodes that draw or hold something that does, and of the meshes and materials that they draw.
std::set<std::string> part_names(const Model& model);

/// Whether `name` means the primitive in that node: it matches the node, an ancestor, the mesh or the material.
bool is_named(const Model& model, size_t node, const Primitive& primitive, std::string_view name);

/// What the entries that name a primitive ask of it together. Later ones win.
Part change_to(const Model& model, size_t node, const Primitive& primitive, std::span<const Part> parts);

/// A changed copy, or the model itself if there is nothing to change. It warns of names that match nothing.
std::shared_ptr<const Model> with_parts(std::shared_ptr<const Model> model, const ModelPlacement& placement,
                                        Warnings& warnings);

/// The model as its file has it.
inline const std::shared_ptr<const Model>& original_of(const std::shared_ptr<const Model>& model) {
    return model->origin.model ? model->origin.model : model;
}

}  // namespace gnomon
