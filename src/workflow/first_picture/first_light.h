// The sun and the exposure of a bare model's first picture.
#pragma once

#include "workflow/first_picture/scene_rays.h"

namespace gnomon {

/// The way that a sun must travel to light about a third of the surfaces that are seen. None if no sun reaches them.
std::optional<dvec3> sun_that_reaches(const SceneRays& rays, std::span<const SurfaceHit> seen);

/// The luminance of each surface, by a path tracer with a default bake's bounces, in rising order. `origin` is that of
/// scene space.
std::vector<float> sorted_luminances(const SceneRays& rays, std::span<const SurfaceHit> seen,
                                     const SceneDescription& description, const dvec3& origin);

}  // namespace gnomon
