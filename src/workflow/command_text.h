#pragma once

#include <string>

#include "workflow/open_scene.h"

namespace gnomon {

/// The `gnomon render` command, quoted for a POSIX shell, that draws `camera` with the settings of `edited`.
/// `opened` is the scene as `open_scene` returned it.
std::string render_command_text(const OpenScene& opened, const SceneDescription& edited, const Camera& camera);

}  // namespace gnomon
