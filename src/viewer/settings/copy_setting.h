#pragma once

#include "settings/settings_table.h"

namespace gnomon::viewer {

/// Copies the value of `from` into the field that `to` is bound to. Both must be the same key of the same kind of
/// table.
void copy_setting(const Setting& from, const Setting& to);

}  // namespace gnomon::viewer
