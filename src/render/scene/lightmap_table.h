#pragma once

#include "gl/objects.h"
#include "render/uniforms.h"
#include "scene/baked/baked_lighting.h"

namespace gnomon {

/// The lightmap coordinates of instanced static meshes. The baker gives each copy charts of its own, so a shared vertex
/// holds only a number, and each copy has an entry for each number. shaders/forward/lightmap_table.glsl reads them.
class LightmapTable {
public:
    struct Copy {
        const MeshLayout* layout = nullptr;
        bool mirrored = false;  // The layout then has each triangle's last two corners swapped.
    };

    /// Where one mesh's copies are in the table.
    struct Entries {
        MeshLayout numbers;  // For the shared mesh: each corner's number, in the place of its u.
        size_t first = 0;
        size_t count = 0;  // For each copy.
    };

    /// Decides the entries without making them. It keeps pointers to the layouts until `upload`.
    Entries add(std::vector<Copy> copies);
    void upload();
    void bind() const { texture_.bind(glsl::lightmap_table_unit); }

    bool empty() const { return texture_.id() == 0; }
    size_t bytes() const { return texture_.bytes(); }

private:
    struct Group {
        std::vector<Copy> copies;
        std::vector<uint32_t> corners;  // By number: a corner that has it.
    };

    std::vector<Group> groups_;
    size_t size_ = 0;
    gl::Texture texture_;
};

}  // namespace gnomon
