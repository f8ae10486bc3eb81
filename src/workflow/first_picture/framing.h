// Cameras that show a whole scene, whatever its scale.
#pragma once

#include "scene/geometry/box_maths.h"
#include "scene/scene.h"

namespace gnomon {

/// What there is to look at: all but the grounds, unless the detail is a speck on a wide plain.
Bounds subject_of(const Scene& scene);

/// The subject, less any small things that stand far to its side.
Bounds without_strays(const Scene& scene, const Bounds& subject);

/// The camera moved along its line of sight until the subject's box fills the picture.
Camera framing(Camera camera, const Scene& scene, ivec2 picture_size);

/// Looks down on the scene from its front right.
Camera overview_camera(const Scene& scene, ivec2 picture_size);

/// A perspective camera moved, but not turned, so that the points fill the picture. They are in scene space.
Camera tight_framing(Camera camera, std::span<const vec3> points, const Scene& scene, ivec2 picture_size);

}  // namespace gnomon
