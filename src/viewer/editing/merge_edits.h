#pragma once

#include "viewer/editing/draft.h"

namespace gnomon::viewer {

/// Ids for a description that was read again. Each element that `base` has too keeps its id.
ElementIds matching_ids(const Draft& base, const SceneDescription& reread);

/// A three-way merge, key by key: `theirs` plus the changes from `base` to `ours`, with the elements that those add and
/// delete. Where both changed something, `theirs` wins.
Draft merge_edits(const Draft& base, const Draft& ours, const Draft& theirs);

}  // namespace gnomon::viewer
