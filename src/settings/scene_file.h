#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "settings/description.h"

namespace gnomon {

inline constexpr int scene_file_format = 1;

SceneDescription read_scene_file(const Path& path);

/// A complete scene file, to be stored in `folder`. Reading it back gives the very same numbers.
std::string scene_file_text(const SceneDescription& description, const Path& folder);

/// The same with a note of `folder`, so that it still finds its models when it is moved without them.
std::string side_file_text(const SceneDescription& description, const Path& folder);

/// Applies one `--set KEY=VALUE`. Paths in it are relative to the working folder.
void apply_override(SceneDescription& description, std::string_view assignment);

/// The assignments that turn `from` into `to` when applied in order.
std::vector<std::string> overrides_between(const SceneDescription& from, const SceneDescription& to);

/// Refuses keys that are each in range but do not fit together. `source` starts the message.
void check_description(const SceneDescription& description, std::string_view source);

}  // namespace gnomon
