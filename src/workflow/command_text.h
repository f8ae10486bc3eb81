#pragma once

#include <string>

#include "workflow/open_scene.h"

namespace gnomon {

/// The `gnomon render` command, quoted for a POSIX shell, that draws `camera` with the settings of `edited`.
/// `opened` is the scene as `open_scene` returned it. The command calls it `scene`, by default its absolute path.
/// With an empty `output`, it ends before its -o.
std::string render_command_text(const OpenScene& opened, const SceneDescription& edited, const Camera& camera,
                                const Path& scene = {}, std::string_view output = "capture.png");

/// `gnomon` and its arguments, quoted in the same way.
std::string command_text(std::span<const std::string> arguments);

}  // namespace gnomon
