#pragma once

#include "settings/settings_table.h"

namespace gnomon::viewer {

/// One row of the panel: a label, a control for the setting's type, a tooltip and a reset button. `original` is the
/// same key in the scene as it was opened. `label` replaces the label derived from the key.
void setting_row(const Table& table, const Setting& setting, const Setting& original, std::string_view label = {},
                 bool enabled = true);

}  // namespace gnomon::viewer
