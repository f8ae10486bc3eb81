// Writes edits back into the scene file that was opened. An open scene has more than its file says: the lights and
// cameras of its model files, a camera if it had none, names, and what --set changed. Those stay out of the file for as
// long as opening it gives them again.
#pragma once

#include "viewer/editing/draft.h"
#include "workflow/open_scene.h"

namespace gnomon::viewer {

/// `text`, from which `base` was opened, with the edits that lead to `edited`. `open` gives the file, the overrides and
/// the models' content.
std::string text_with_edits(const std::string& text, const OpenScene& open, const Draft& base, const Draft& edited);

/// The overrides that would not undo the saved edits when the file is read again.
std::vector<std::string> overrides_that_stay(std::vector<std::string> overrides, const Draft& base,
                                             const Draft& edited);

/// Replaces a file atomically. A link to it stays a link, and its permissions stay. Refuses a read-only file.
void replace_file(const Path& file, std::string_view bytes);

}  // namespace gnomon::viewer
