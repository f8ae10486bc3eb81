#pragma once

#include "settings/description.h"

namespace gnomon::viewer {

/// A three-way merge, key by key: `theirs` plus the changes from `base` to `ours`. Where both changed a key, `theirs`
/// wins.
SceneDescription merge_edits(SceneDescription base, SceneDescription ours, const SceneDescription& theirs);

}  // namespace gnomon::viewer
