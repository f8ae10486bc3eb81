#pragma once

#include "settings/settings_table.h"

namespace gnomon::viewer {

struct RowOptions {
    std::string_view label;                    // Replaces the label derived from the key.
    std::string_view why_unused;               // If there is a reason, the row is dimmed and its tooltip gives it.
    std::string_view hidden_choice;            // Left out of a drop-down list.
    std::span<const TechniqueRef> techniques;  // What the technique's list offers.
    bool is_pointed_at = false;
};

/// One row of the panel: a label, a control for the setting's type, a tooltip and a reset button. `original` is the
/// same key in the scene as it was opened. Returns whether the control is held.
bool setting_row(const Table& table, const Setting& setting, const Setting& original, const RowOptions& options);

}  // namespace gnomon::viewer
