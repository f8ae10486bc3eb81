// Copies of accessors: whole, or for vertices that the lightmap's charts have duplicated or added.
#pragma once

#include "io/engine/scene_document.h"
#include "io/gltf/gltf_file.h"

namespace gnomon::engine {

struct Values {
    std::vector<float> numbers;
    int components = 1;
};

/// A point of one of the file's triangles.
struct SourceVertex {
    uvec3 corners{0};       // The file's vertex indices.
    vec3 weights{1, 0, 0};  // Barycentric.
};

Values read_values(const gltf::File& file, int accessor);

/// Interpolates an attribute. Joints and their weights cannot be interpolated, and come from the nearest corner.
Values read_values(const gltf::File& file, int accessor, std::string_view attribute,
                   std::span<const SourceVertex> vertices);

/// Adds an accessor in the form that glTF requires of that attribute. The name is empty for other data. A morph
/// target's attributes start with `morph_prefix`, and an animation's key times are called `key_times`.
int add_values(GlbDocument& document, std::string_view attribute, Values values);
inline constexpr std::string_view morph_prefix = "morph ";
inline constexpr std::string_view key_times = "key times";

/// In 16 bits if they fit.
int add_indices(GlbDocument& document, std::span<const uint32_t> indices);

}  // namespace gnomon::engine
