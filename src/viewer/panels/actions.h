// The viewer's commands, declared once for the menus, the shortcuts, the tool buttons and the list of keys.
#pragma once

#include "viewer/panels/panels.h"

namespace gnomon::viewer {

void run_shortcuts(UiState& ui, const Input& input);
void draw_menus(UiState& ui);
void draw_add_items(UiState& ui);

/// For the action with that label, which has a shortcut.
void draw_action_button(UiState& ui, std::string_view label, float width);
void draw_tool_buttons(UiState& ui);
void draw_key_list(UiState& ui, const Rect& area);

}  // namespace gnomon::viewer
