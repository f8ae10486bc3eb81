// Fits the lamps' pages into their share of `shadow.memory_mb`.
#pragma once

#include "render/lamps/lamp_marking.h"

namespace gnomon {

struct LampPages {
    std::vector<std::vector<Page>> pages;  // By lamp.
    std::vector<size_t> left_out;          // Lamps that get no pages, since they do not all fit at any detail.
    glsl::LampUniforms uniforms{};         // With the members that describe the pages, but for the table's size.
    bool is_coarser = false;               // Than `shadow.detail` asks for.
    double megabytes = 0;                  // The lamps' share. The rest is the sun's.
    size_t most_pages = 0;                 // That fit into it.
};

/// Lowers the detail of all lamps in steps until their pages fit.
LampPages fit_lamp_pages(const LampMarking& marking, CasterKinds casters);

}  // namespace gnomon
