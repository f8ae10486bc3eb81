// The sun and the exposure of a bare model's first picture.
#pragma once

#include "workflow/first_picture/scene_rays.h"

namespace gnomon {

/// A bare model may be a white room, which three bounces leave 40% too dark. Further ones cost little.
inline constexpr int bare_model_bounces = 12;

/// The way that a sun must travel to light about a third of the surfaces that are seen. None if no sun reaches them.
std::optional<dvec3> sun_that_reaches(const SceneRays& rays, std::span<const SurfaceHit> seen);

/// The luminance of each surface, by a path tracer with `bare_model_bounces`, in rising order. `origin` is that of
/// scene space.
std::vector<float> sorted_luminances(const SceneRays& rays, std::span<const SurfaceHit> seen,
                                     const SceneDescription& description, const dvec3& origin);

}  // namespace gnomon
