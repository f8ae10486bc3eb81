// A scene file's text, in memory. `file` names it in messages, and is where its relative paths start.
#pragma once

#include <map>

#include "settings/description.h"

namespace gnomon {

/// Fails as `read_side_file` does.
SceneDescription read_scene_text(const std::string& text, const Path& file);

/// Whether it is the text of a capture's side file.
bool is_side_file_text(const std::string& text);

/// For "model", "light" and "camera": which of a file's tables each element comes from, or none for a new one.
using ElementOrigins = std::map<std::string_view, std::vector<std::optional<size_t>>>;

/// `text`, changed so that it reads as `wanted`. Only the keys that differ are written, and all else stays as it is.
/// Tables that no element comes from are removed.
std::string edited_scene_text(const std::string& text, const Path& file, SceneDescription wanted,
                              const ElementOrigins& origins);

}  // namespace gnomon
