#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace gnomon::test {

/// Writes glTF for tests, straight from the specification and with none of the program's code.
class GltfBuilder {
public:
    /// Adds a buffer view; returns its index.
    template <typename Value>
    int view(const std::vector<Value>& values) {
        return add_view({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)});
    }
    int add_view(std::string_view bytes);

    // These add an accessor of a type such as "VEC3", and return its index.
    int floats(const std::string& type, const std::vector<float>& values);
    int shorts(const std::string& type, const std::vector<uint16_t>& values);

    /// Appends to a top-level array; returns the index.
    int add(const std::string& array, const nlohmann::json& item);

    /// Adds a mesh of the triangle (0,0,0), (1,0,0), (0,1,0), without normals; returns its index.
    int triangle_mesh();

    /// Adds an animation of one channel.
    void animate(int node, const std::string& path, const std::vector<float>& times, int values,
                 const std::string& interpolation = "LINEAR");

    std::string glb() const;
    std::string gltf(const std::string& buffer_uri) const;

    nlohmann::json document{{"asset", {{"version", "2.0"}}}};
    std::string buffer;
};

/// A model with a bit of everything: a texture, a sparse accessor, instances, a skin, a morph, a light and a camera.
GltfBuilder sample_gltf();

}  // namespace gnomon::test
