#pragma once

#include "bake/instances/shared_layout.h"

namespace gnomon::bake {

/// Fills new pages, and their layers, from those of a bake. Calls that write different texels may run at once.
/// A `corner` is a position in the stacked new pages.
class TexelCopier {
public:
    TexelCopier(const BakedLighting& source, const Pages& pages);

    void copy(const SourceChart& chart, const ivec2& corner);

    /// Fills one copy's tile. `shared` and `own` are its faces in the shared layout and in the bake.
    void resample(const Tile& tile, std::span<const FlatTriangle> shared, const Faces& own, const ivec2& corner);

    BakedLighting finish() &&;

private:
    /// Gives a new texel the value at `point` of an old page. `source_from_target` takes a step within the one to a
    /// step in the other.
    void write(const ivec2& texel, int page, const vec2& point, const glm::mat2& source_from_target);

    const BakedLighting& source_;
    Pages size_;
    std::vector<Image<vec4>> pages_;
    std::vector<BakedLayer> layers_;
};

}  // namespace gnomon::bake
