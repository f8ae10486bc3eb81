// The atlas that is drawn and exported where models have their own UVs. Their squares are laid out as their authors
// made them, and the generated charts are packed beside them.
#pragma once

#include "bake/unwrap/atlas.h"

namespace gnomon::bake {

struct OwnPages {
    std::shared_ptr<const AtlasLayout> layout;
    std::vector<int32_t> sources;  // Per cell of these pages: the cell of the baker's atlas that it shows, or -1.
};

/// Null if no model uses its own UVs. Warns of those that overlap, or are too close for the filter.
std::shared_ptr<const OwnPages> arrange_own_pages(const Atlas& atlas, Warnings& warnings, const ProgressScope& scope);

/// Moves lighting that was composed on the baker's atlas to those pages.
void move_to_own_pages(const OwnPages& own, BakedLighting& lighting);

}  // namespace gnomon::bake
