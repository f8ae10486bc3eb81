#pragma once

#include <map>
#include <string>

#include "scene/model/model.h"

namespace gnomon {

using EncodedImages = std::map<const Image<Rgba8>*, std::string>;

/// Every texture of the materials as a PNG, for the files of one export to share.
EncodedImages encode_textures(const std::vector<Material>& materials);

/// Floats cannot hold vertices that lie far from an OBJ's origin, so this makes those relative to its one node.
Model recentred_obj(Model model);

/// A self-contained binary glTF of a model's nodes, shapes, skins and animations, and the materials that they use.
/// Mesh::lightmap_uvs become TEXCOORD_1, and then a texture's second set becomes TEXCOORD_2. Nodes keep their
/// indices, and a sheared one gets a new parent after them.
std::string glb_of(const Model& model, const EncodedImages& images);

}  // namespace gnomon
