#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "scene/description.h"

namespace gnomon {

SceneDescription read_scene_file(const Path& path);

/// A complete scene file, to be stored in `folder`. Reading it back gives the very same numbers.
std::string scene_file_text(const SceneDescription& description, const Path& folder);

/// Applies one `--set KEY=VALUE`. Paths in it are relative to the working folder.
void apply_override(SceneDescription& description, std::string_view assignment);

/// The assignments that turn `from` into `to`, which have the same models and lights.
std::vector<std::string> overrides_between(const SceneDescription& from, const SceneDescription& to);

}  // namespace gnomon
