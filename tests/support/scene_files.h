#pragma once

#include "settings/side_file.h"

namespace gnomon {

/// The settings as a file has them, without opening its models.
inline SceneDescription read_scene_file(const Path& path) {
    return read_side_file(path).description;
}

}  // namespace gnomon
