#pragma once

#include "io/engine/scene_document.h"
#include "io/gltf/gltf_file.h"

namespace gnomon::engine {

/// Where a file's lists start in the document's. All are 0 for the first file, whose indices therefore do not change.
struct FirstIndices {
    int texture = 0;
    int material = 0;
    int mesh = 0;
    int camera = 0;
    int light = 0;
    int variant = 0;
};

/// One model file, open as glTF; one of another format is converted, less its lights and cameras. The constructor
/// copies what all of its placements share into the document, and reserves the places of its materials and meshes.
class SourceFile {
public:
    SourceFile(SceneDocument& document, const Path& path, const Model& model);

    const gltf::File& file() const { return file_; }
    const Model& model() const { return model_; }
    const FirstIndices& first() const { return first_; }
    bool is_obj() const { return is_obj_; }

    /// A copy of an element of a top-level array, in which the references to binary data of any extension are
    /// renumbered.
    Json copy_of(const char* array, int index);

    /// Whether none of the texture's images could be read, so that plain grey stands in for it.
    bool lacks_image(int texture) const { return grey_textures_.contains(texture); }

    /// Copies an accessor once, as floats. `attribute` is its name in a primitive, if it has one.
    int copy_accessor(int index, std::string_view attribute = {});

    /// Records a loss. The file's name is put before `item`.
    void report(const std::string& kind, std::string_view item = {});

private:
    void copy_images();
    void copy_textures(int first_image);
    void copy_root_extensions();
    void copy_property_tables(Json& metadata);
    int copy_view(int index);
    void copy_asset();
    void declare_extensions(bool is_first);
    void copy_extension_data(Json& value, bool in_extension);

    SceneDocument& document_;
    const Model& model_;
    bool is_obj_;
    ImportCache cache_;
    ImportContext context_;
    gltf::File file_;
    FirstIndices first_;
    std::set<int> missing_images_;
    std::set<int> grey_textures_;
    std::map<std::pair<int, std::string>, int> accessors_;
    std::map<int, int> views_;
};

}  // namespace gnomon::engine
