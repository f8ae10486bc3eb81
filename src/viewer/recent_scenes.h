#pragma once

#include <vector>

#include "core/files.h"

namespace gnomon::viewer {

/// The scenes in `list`, a text file with one path a line, that still exist; the latest first.
std::vector<Path> recent_scenes(const Path& list);

void add_recent_scene(const Path& list, const Path& scene);

}  // namespace gnomon::viewer
