// What the user can ask for, declared once for the menus, the keys, the panel's buttons and the list of keys.
#pragma once

#include "viewer/panels/panels.h"

namespace gnomon::viewer {

void run_shortcuts(Desk& desk, const Input& input);
void draw_menus(Desk& desk);
void draw_tool_buttons(Desk& desk);
void draw_key_list(Desk& desk, const Area& area);

}  // namespace gnomon::viewer
