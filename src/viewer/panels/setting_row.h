#pragma once

#include "settings/settings_table.h"

namespace gnomon::viewer {

/// A label, the control that suits the setting, a tooltip, and a button that resets it to `original`, which is the
/// same key bound to the scene as it was opened. A `label` replaces the one made from the key.
void setting_row(const Table& table, const Setting& setting, const Setting& original, std::string_view label = {},
                 bool enabled = true);

}  // namespace gnomon::viewer
