#pragma once

#include "io/engine/source_file.h"

namespace gnomon::engine {

/// Where a primitive finds its light. glTF has this in the material.
struct LightmapUse {
    int uv_set = 1;  // The backs' is the next.
    int page = 0;
    std::optional<int> back_page;  // None if the backs have no UVs of their own.

    auto operator<=>(const LightmapUse&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

struct MaterialUse {
    std::optional<LightmapUse> lightmap;  // None for a dynamic primitive.
    bool casts_shadows = true;            // False for an outline, or by `part`.
    bool is_sky = false;                  // On a sky dome, which takes no light.

    auto operator<=>(const MaterialUse&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

/// For a primitive without one. glTF's own default is a white metal, which would not show a lightmap.
Json default_material();

/// Copies a file's materials, once for each way in which they are lit. The first copy takes the material's own place.
class MaterialCopier {
public:
    MaterialCopier(SceneDocument& document, SourceFile& source) : document_(document), source_(source) {}

    /// `material` is the file's index, or -1 for Gnomon's default.
    int index_of(int material, const MaterialUse& how);

    /// Fills the places of those that nothing used.
    void finish();

private:
    void renumber_textures(Json& value) const;

    SceneDocument& document_;
    SourceFile& source_;
    std::map<std::pair<int, MaterialUse>, int> indices_;
};

}  // namespace gnomon::engine
