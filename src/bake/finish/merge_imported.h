#pragma once

#include "io/lightmaps/import.h"

namespace gnomon::bake {

/// One atlas for the pages baked here and the imported lightmaps, which may be of any sizes.
class JoinedAtlas {
public:
    JoinedAtlas(std::shared_ptr<const AtlasLayout> own, std::shared_ptr<const ImportedLighting> imported);

    bool was_made_for(const std::shared_ptr<const AtlasLayout>& own) const { return own == own_; }

    /// Turns what was composed over the own layout into the whole.
    void complete(BakedLighting& lighting, const BakeInput& input) const;

private:
    struct Tile {
        ivec2 size{0};
        ivec2 corner{0};
        int page = 0;
    };

    void pack(AtlasLayout& layout);

    std::shared_ptr<const AtlasLayout> own_;
    std::shared_ptr<const ImportedLighting> imported_;
    std::vector<Tile> tiles_;  // The own pages, then the imported images.
    std::shared_ptr<const AtlasLayout> layout_;
};

}  // namespace gnomon::bake
