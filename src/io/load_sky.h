#pragma once

#include "scene/sky.h"

namespace gnomon {

/// `Sky::scale`, which needs no file to be read.
vec3 sky_scale(const SkySettings& settings);

/// Reads the sky's image, if it has one, makes it linear, finite and not negative, and looks for a sun in it.
Sky load_sky(const SkySettings& settings);

}  // namespace gnomon
