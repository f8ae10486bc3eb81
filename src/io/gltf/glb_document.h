#pragma once

#include <nlohmann/json.hpp>
#include <span>

#include "io/gltf/glb.h"

namespace gnomon {

/// Builds a binary glTF file: its JSON and its one buffer.
class GlbDocument {
public:
    using Json = nlohmann::json;

    /// Appends to a top-level array; returns the index.
    int add(const char* array, Json item);

    int add_view(std::span<const std::byte> bytes);

    /// Takes float, uint16_t or uint32_t, `components` to an element. `bounded` records their range, which glTF
    /// requires for positions and key times.
    template <typename Number>
    int add_accessor(std::span<const Number> numbers, int components, bool bounded = false);

    /// Marks an extension as used, and returns its place in `owner`.
    Json& extend(Json& owner, const char* extension);

    std::string bytes();

    Json root = Json::object();

private:
    std::string buffer_;
};

/// Adds each material, and each of its images, once.
class GlbMaterials {
public:
    GlbMaterials(GlbDocument& document, const EncodedImages& images) : document_(document), images_(images) {}

    int index_of(const Material& material, int second_uv_set);

private:
    void add_texture(GlbDocument::Json& owner, const char* key, const TextureUse& use, int second_uv_set);

    GlbDocument& document_;
    const EncodedImages& images_;
    std::map<const Material*, int> materials_;
    std::map<const Image<Rgba8>*, int> image_indices_;
};

/// A rotation in glTF's order.
inline dvec4 xyzw(const glm::dquat& rotation) {
    return {rotation.x, rotation.y, rotation.z, rotation.w};
}

template <typename Vector>
GlbDocument::Json json_of(const Vector& vector) {
    return std::vector(&vector[0], &vector[0] + Vector::length());
}

/// A material's KHR_materials_specular. Empty if it has the defaults.
GlbDocument::Json specular_json(const Material& material);

/// A node's `translation`, `rotation` and `scale`.
inline GlbDocument::Json json_of(const Transform& transform) {
    return {{"translation", json_of(transform.translation)},
            {"rotation", json_of(xyzw(transform.rotation))},
            {"scale", json_of(transform.scale)}};
}

}  // namespace gnomon
