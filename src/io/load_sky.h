#pragma once

#include "scene/sky.h"

namespace gnomon {

/// Reads the sky's image, if it has one, and makes it linear, finite and not negative.
Sky load_sky(const SkySettings& settings);

}  // namespace gnomon
