#pragma once

#include "render/culling/depth_grid.h"
#include "render/shadows/shadow_plan.h"
#include "render/shadows/tile_set.h"

namespace gnomon {

/// For each cascade, the tiles that a look-up from any visible surface can read.
std::vector<TileSet> needed_tiles(const ShadowPlan& plan, const DepthGrid& visible);

}  // namespace gnomon
