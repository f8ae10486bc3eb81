#pragma once

#include "settings/description.h"

namespace gnomon::viewer {

/// A declaration of gnomon::shadows::Settings with the scene's values. Comments name what the library does not have.
std::string settings_as_cpp(const SceneDescription& scene);

}  // namespace gnomon::viewer
