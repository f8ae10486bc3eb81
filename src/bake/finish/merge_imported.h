#pragma once

#include "io/lightmaps/import.h"

namespace gnomon::bake {

/// Packs the pages baked here and the imported lightmaps, which may have any sizes, into one atlas.
class MergedAtlas {
public:
    MergedAtlas(std::shared_ptr<const AtlasLayout> own, std::shared_ptr<const ImportedLighting> imported);

    bool was_made_for(const std::shared_ptr<const AtlasLayout>& own) const { return own == own_; }

    /// Moves lighting that was composed on the baked layout to the merged one, and adds the imported lighting.
    void complete(BakedLighting& lighting, const BakeInput& input) const;

private:
    struct Tile {
        ivec2 size{0};
        ivec2 corner{0};
        int page = 0;
    };

    void pack(AtlasLayout& layout);
    /// Moves a layer of bytes to the merged layout. `sources` has that layer for each tile, or null.
    std::shared_ptr<const BakedLayer> repacked(const BakedLayers& sources, const std::vector<Image<vec4>>& pages) const;

    std::shared_ptr<const AtlasLayout> own_;
    std::shared_ptr<const ImportedLighting> imported_;
    std::vector<Tile> tiles_;  // The baked pages, then the imported images.
    std::shared_ptr<const AtlasLayout> layout_;
};

}  // namespace gnomon::bake
