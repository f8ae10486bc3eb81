// Finds the pages that a frame reads. The result depends on the frame alone, never on earlier ones.
#pragma once

#include "render/culling/depth_prepass.h"
#include "render/shadows/pages/page_grid.h"
#include "render/shadows/shadow_plan.h"

namespace gnomon {

struct MarkedPages {
    std::vector<Page> pages;        // Sorted.
    glsl::ShadowUniforms uniforms;  // Complete but for the table's size.
    double detail = 1;              // Less than the setting where that needed too many pages.
};

/// Every page that a look-up from a visible surface can read. If those are more than `most_pages`, the detail is
/// lowered in steps until they fit.
MarkedPages mark_pages(const MapSet& maps, const PageGrid& grid, const VisibleSet& visible, size_t most_pages);

/// What the user is told when the detail had to be lowered.
std::string coarser_pages_warning(const ShadowSettings& settings);

/// The light-space bounds of each dynamic caster.
std::vector<Bounds> dynamic_caster_boxes(const GpuMeshes& dynamics, const dmat3& light_from_scene);

}  // namespace gnomon
