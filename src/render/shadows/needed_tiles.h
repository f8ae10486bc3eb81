#pragma once

#include "render/culling/depth_grid.h"
#include "render/shadows/cascades.h"
#include "render/shadows/tile_set.h"

namespace gnomon {

/// For each cascade, the tiles that a look-up from anything seen can read.
std::vector<TileSet> wanted_tiles(const CascadeLayout& layout, const DepthGrid& seen, const ShadowSettings& settings);

}  // namespace gnomon
