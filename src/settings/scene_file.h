// Reading, writing and overriding scene files. docs/scene-file.md describes the format.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "settings/description.h"

namespace gnomon {

/// The value of a scene file's `format` key.
inline constexpr int scene_file_format = 1;

/// A larger file is most likely not a scene file at all.
inline constexpr std::uintmax_t max_scene_file_bytes = 64 << 20;

/// A complete scene file, with its paths relative to `folder`. Reading it back gives exactly the same numbers.
std::string scene_file_text(const SceneDescription& description, const Path& folder);

/// The scene file that is saved beside a capture. It also records `folder`, as `saved_in`, so that it still finds its
/// models if it is moved without them, and the hash of a technique's file, as `technique_hash`.
std::string side_file_text(const SceneDescription& description, const Path& folder);

/// Applies one `--set KEY=VALUE`. Paths in it are relative to the working folder.
void apply_override(SceneDescription& description, std::string_view assignment);

/// The `KEY=VALUE` assignments that turn `from` into `to` when applied in order.
std::vector<std::string> overrides_between(const SceneDescription& from, const SceneDescription& to);

/// Fails if values that are each in range conflict, such as a far plane before the near plane. The message starts
/// with `source`. Also fails if the technique's file could not be read.
void check_description(const SceneDescription& description, std::string_view source);

/// Every path among its settings: models, lightmaps, the sky's image and so on.
std::set<Path> files_named_in(const SceneDescription& description);

}  // namespace gnomon
