// A parsed glTF file. tinygltf checks next to nothing, so every index and offset goes through here.
#pragma once

#include <tiny_gltf.h>

#include <span>
#include <unordered_map>

#include "core/error.h"
#include "io/import_context.h"
#include "scene/model.h"

namespace gnomon {

struct GltfFile {
    std::string name;
    tinygltf::Model content;  // Its images hold their encoded bytes, unless they lie in a buffer view.

    template <typename Item>
    const Item& at(const std::vector<Item>& items, int index, std::string_view kind) const {
        if (index < 0 || index >= std::ssize(items)) {
            fail("{}: there is no {} {}; the file has {}", name, kind, index, items.size());
        }
        return items[index];
    }

    std::span<const unsigned char> view_bytes(int view) const;
};

GltfFile open_gltf(Import& import);

/// Reads any accessor as numbers: interleaved, sparse, quantised or all zero.
class Accessor {
public:
    /// Fails unless its elements have from `least` to `most` components.
    Accessor(const GltfFile& file, int index, int least, int most);

    size_t size() const { return size_; }
    double component(size_t element, int component) const;

    /// Components that it lacks are 1.
    dvec4 operator[](size_t element) const;

    /// All components in a row. Fails if one is not finite.
    std::vector<float> numbers() const;

private:
    const unsigned char* locate(int view, size_t offset, size_t count, size_t stride, size_t element_bytes) const;
    void read_sparse(const tinygltf::Accessor& accessor);

    const GltfFile& file_;
    int index_;
    size_t size_ = 0;
    int components_ = 0;
    int type_ = 0;
    bool normalized_ = false;
    const unsigned char* data_ = nullptr;
    size_t stride_ = 0;
    std::unordered_map<size_t, const unsigned char*> replaced_;
};

// Extensions arrive as loose JSON. These give the fallback, or a null value, for what is absent or of another type.
const tinygltf::Value& extension(const tinygltf::ExtensionMap& extensions, const std::string& name);
const tinygltf::Value& member(const tinygltf::Value& object, const std::string& key);
double number_or(const tinygltf::Value& value, double fallback);
int index_or(const tinygltf::Value& value, int fallback);
dvec4 vector_or(const tinygltf::Value& value, dvec4 fallback);

struct GltfMaterials {
    std::vector<Material> materials;  // The file's, then a default one.
    std::vector<int> other_uv_sets;   // By material: the TEXCOORD that its `second_uv_set` means.
};

GltfMaterials read_materials(const GltfFile& file, Import& import);

/// Triangles and vertices, from the counts alone.
std::pair<size_t, size_t> size_of(const GltfFile& file, const tinygltf::Primitive& source);

/// Without triangles if it draws points or lines.
Primitive read_primitive(const GltfFile& file, const tinygltf::Primitive& source, const GltfMaterials& materials);

// `places` says where each of the file's nodes is in the model.
std::vector<Skin> read_skins(const GltfFile& file, const std::vector<int>& places);
std::vector<Animation> read_animations(const GltfFile& file, const std::vector<int>& places);

}  // namespace gnomon
