#pragma once

#include "scene/light/sky.h"

namespace gnomon {

/// The radiance behind the scene in a unit direction, without the sun's disc. `dome` may be null.
vec3 background_radiance(const Sky& sky, const SkyDome* dome, const vec3& direction);

/// The same as an equirectangular image, at most 1024 pixels wide. Empty if it is one colour.
Image<vec4> background_picture(const Sky& sky, const SkyDome* dome);

}  // namespace gnomon
