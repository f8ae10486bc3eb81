// Finds the pages that a part of the picture reads, on the GPU, and has them drawn:
//
// 1. A coarse base is asked for under the camera's depth, and drawn. So are the pages that soft shadows search.
// 2. The surfaces are drawn with the shading pass's own look-ups, which ask for each page that they read, and say
//    whether the base shows the pixel to be lit, dark or in doubt.
// 3. A page is drawn unless all its pixels are lit, or all dark.
//
// The pages of step 1 are drawn beforehand, from a forecast, so that one read-back serves both lists. Where the
// forecast has missed one, its pixels are in doubt, and too many pages are drawn. Step 2 then runs again, and the GPU
// takes those out of the table, so the picture is the same. With no forecast, or no room for the extra pages, the two
// lists are read back in turn.
#pragma once

#include "render/forward/surface_programs.h"
#include "render/pages/pages.h"

namespace gnomon {

bool any_surface_reads_pages(const SurfaceJob& job);

/// If `within_budget` and the pages do not fit, it returns false, and the job's region cannot be shaded.
bool mark_and_draw_pages(const SurfaceJob& job, Pages& pages, bool within_budget);

}  // namespace gnomon
