// Culls a view's casters, and draws them into the job's depth buffer. All this covers at least the job's region.
#pragma once

#include "render/shadows/view_job.h"

namespace gnomon {

void clear_light_depth(const ViewJob& job);

/// Adds the meshes' depth. Drawing the same meshes twice does no harm.
void draw_light_depth(const ViewJob& job, const GpuMeshes& meshes);

/// Adds the translucent casters and the glass as if they were opaque. False if none reaches the tiles.
bool draw_see_through_depth(const ViewJob& job, const GpuMeshes& meshes);

}  // namespace gnomon
