// Finds the pages that the lamps' look-ups read. The result depends on the frame alone, never on earlier ones.
#pragma once

#include "render/lamps/lamp_culling.h"
#include "render/lamps/lamp_grids.h"

namespace gnomon {

struct LampMarking {
    const Frame& frame;
    const LampGrids& grids;
    std::span<const Lamp> lamps;
    const CulledLamps& culled;
    const GpuMeshes& dynamics;
};

/// By lamp, each sorted. The marking of a lamp stops once it has more than `most_pages`.
std::vector<std::vector<Page>> mark_lamp_pages(const LampMarking& marking, const glsl::LampUniforms& uniforms,
                                               size_t most_pages);

}  // namespace gnomon
