#pragma once

#include <optional>
#include <vector>

#include "core/files.h"

namespace gnomon {

/// share/gnomon/assets of an installation, or assets/ of the checkout that the program was built from.
Path assets_folder();

Path default_scene();

/// The scene files that come with the program, the default one first.
std::vector<Path> bundled_scenes();

/// The bundled scene that a bare word like "showcase" stands for.
std::optional<Path> bundled_scene_named(const Path& word);

}  // namespace gnomon
