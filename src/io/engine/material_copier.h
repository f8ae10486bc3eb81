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

/// Copies a file's materials, once for each way in which they are lit. The first copy takes the material's own place.
class MaterialCopier {
public:
    MaterialCopier(SceneDocument& document, SourceFile& source) : document_(document), source_(source) {}

    /// `material` is the file's index, or -1 for Gnomon's default. `use` is empty for a dynamic primitive.
    int index_of(int material, const std::optional<LightmapUse>& use);

    /// Fills the places of those that nothing used.
    void finish();

private:
    void renumber_textures(Json& value) const;

    SceneDocument& document_;
    SourceFile& source_;
    std::map<std::pair<int, std::optional<LightmapUse>>, int> indices_;
};

}  // namespace gnomon::engine
