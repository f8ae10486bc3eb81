#pragma once

#include "scene/light/sky.h"

namespace gnomon {

/// With the settings that need no file to be read.
Sky adjusted(Sky sky, const SkySettings& settings);

/// Reads the sky's image, if it has one, makes it linear, finite and not negative, and looks for a sun in it.
Sky load_sky(const SkySettings& settings);

}  // namespace gnomon
