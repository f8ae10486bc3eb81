// The panel edits a part as plain values. These turn a model's `part` list into those, and back.
#pragma once

#include "scene/model/model.h"
#include "settings/settings_table.h"

namespace gnomon::viewer {

/// Those of the first primitive of that name, after `parts`.
PartValues values_of_part(const Model& original, std::span<const Part> parts, const std::string& name);

/// Makes the values that differ from `before` hold for the part, in the list's last entry. An entry that the file's
/// own values make needless is dropped.
void set_part_values(const Model& original, std::vector<Part>& parts, const std::string& name, const PartValues& before,
                     const PartValues& after);

}  // namespace gnomon::viewer
