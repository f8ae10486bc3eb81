// The readers of a glTF file's parts, which read_gltf puts together.
#pragma once

#include "io/gltf/gltf_file.h"
#include "scene/model/model.h"

namespace gnomon::gltf {

struct Materials {
    std::vector<Material> materials;  // The file's, followed by a default material.
    std::vector<int> second_uv_sets;  // For each material, the n of the TEXCOORD_n that `second_uv_set` selects.
};

Materials read_materials(const File& file, ImportContext& context);

/// KHR_materials_volume. Light does not bend, so each of a solid's two faces takes half of the attenuation.
void add_volume_colors(const File& file, Model& model);

struct PrimitiveSize {
    size_t triangles;
    size_t vertices;  // Counted again for each morph target.
};

/// From the accessors' counts alone, so that limits can be checked before any memory is taken.
PrimitiveSize primitive_size(const File& file, JsonValue primitive);

/// The primitive's triangles as they are in the file, by the file's vertex indices.
std::vector<uvec3> file_triangles(const File& file, JsonValue primitive);

/// A primitive of points or lines gives no triangles.
Primitive read_primitive(const File& file, JsonValue source, const Materials& materials);

// `model_nodes` maps the file's node indices to the model's, which are sorted parents first.
std::vector<Skin> read_skins(const File& file, const std::vector<int>& model_nodes);
std::vector<Animation> read_animations(const File& file, const std::vector<int>& model_nodes, ImportWarnings& warnings);

/// KHR_lights_punctual.
Light read_light(const File& file, int index);
Camera read_camera(const File& file, int index);

}  // namespace gnomon::gltf
