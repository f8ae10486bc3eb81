#pragma once

#include <vector>

#include "core/files.h"

namespace gnomon::viewer {

/// Reads `list`, a text file with one path per line. Returns the scenes that still exist, most recent first.
std::vector<Path> recent_scenes(const Path& list);

void add_recent_scene(const Path& list, const Path& scene);

}  // namespace gnomon::viewer
