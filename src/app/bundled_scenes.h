#pragma once

#include <vector>

#include "core/files.h"

namespace gnomon {

/// share/gnomon/assets of an installation, or assets/ of the checkout that the program was built from.
Path assets_folder();

Path default_scene();

/// The scene files that come with the program, the default one first.
std::vector<Path> bundled_scenes();

}  // namespace gnomon
