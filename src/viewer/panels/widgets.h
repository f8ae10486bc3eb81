// Small controls that all panels share.
#pragma once

#include <string>
#include <string_view>

#include "core/math.h"
#include "settings/settings_table.h"
#include "viewer/cached_render.h"
#include "viewer/panels/theme.h"

namespace gnomon::viewer {

/// A rectangle in window units, from the top left.
struct Rect {
    vec2 corner{0};
    vec2 size{0};

    vec2 at(vec2 share) const { return corner + size * share; }
    vec2 end() const { return corner + size; }
};

inline ImVec2 im(vec2 value) {
    return {value.x, value.y};
}
inline vec2 from_im(ImVec2 value) {
    return {value.x, value.y};
}

/// Lengths are given in heights of the font, so that they scale with it.
inline float em(float count) {
    return std::round(count * ImGui::GetFontSize());
}

void text(std::string_view words, ImU32 tint = color::text);
void paragraph(std::string_view words, ImU32 tint = color::text);
void heading(std::string_view words);

/// For the last item, once the mouse has come to rest on it.
void tooltip(std::string_view words, std::string_view footnote = {});
bool tooltip_is_due();

bool button(const char* label, std::string_view help, float width = 0, bool lit = false);

enum class Icon { reset, play, pause, close };
bool icon_button(const char* id, Icon icon, ImU32 tint = color::text);

/// Returns whether it was edited, or with ImGuiInputTextFlags_EnterReturnsTrue whether it was entered.
bool text_field(const char* id, const char* hint, std::string& value, ImGuiInputTextFlags flags = 0);

/// A bar that is dragged. A right click or Ctrl+click lets a number be typed, which may lie outside `range`.
bool slider(double& value, Range range, bool logarithmic, const std::string& shown);

/// Starts a row: the label, with the next item's width set to what is left but for one icon button.
void row_label(std::string_view label, bool enabled = true);

/// Takes room in the window to draw in.
Rect reserve_canvas(const char* id, vec2 size);

enum class Sampling { sharp, smooth, mipmapped };

/// Opaque, whatever the texture's alpha.
void draw_picture(ImDrawList& list, const DisplayTexture& picture, const Rect& area, Sampling sampling);

/// A window that fills `area` and stays behind the others.
void begin_docked(const char* id, const Rect& area, ImGuiWindowFlags flags = 0);

/// A window with no frame, at a place that does not depend on its size. `pivot` is the share of it put at `position`.
void begin_overlay(const char* id, vec2 position, vec2 pivot);

/// A tool's window, in the corner `pivot` of `area` until it is dragged. End it only if this returns true.
bool begin_tool_window(const char* title, bool& open, const Rect& area, vec2 pivot);

}  // namespace gnomon::viewer
