#pragma once

#include "settings/description.h"

namespace gnomon::viewer {

/// `theirs` with the changes from `base` to `ours`, except where it has changed the same key.
SceneDescription merge_edits(SceneDescription base, SceneDescription ours, const SceneDescription& theirs);

}  // namespace gnomon::viewer
