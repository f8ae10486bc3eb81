// Small controls that all panels share.
#pragma once

#include <string>
#include <string_view>

#include "core/math.h"
#include "settings/settings_table.h"
#include "viewer/panels/theme.h"
#include "viewer/picture/cached_render.h"

namespace gnomon::viewer {

/// A rectangle in window coordinates, whose origin is at the top left.
struct Rect {
    vec2 corner{0};
    vec2 size{0};

    vec2 at(vec2 fraction) const { return corner + size * fraction; }
    /// The point at normalised device coordinates: -1 to 1, with y up.
    vec2 at_ndc(dvec2 ndc) const { return at({0.5 + 0.5 * ndc.x, 0.5 - 0.5 * ndc.y}); }
    vec2 end() const { return corner + size; }
};

inline ImVec2 im(vec2 value) {
    return {value.x, value.y};
}
inline vec2 from_im(ImVec2 value) {
    return {value.x, value.y};
}

/// A length in font heights. Layout uses these, so that it scales with the text.
inline float em(float count) {
    return std::round(count * ImGui::GetFontSize());
}

/// In ems: the gap between the viewport's edge and what floats over it.
inline constexpr float overlay_margin = 0.6F;

void text(std::string_view words, ImU32 tint = color::text);
void paragraph(std::string_view words, ImU32 tint = color::text);
void heading(std::string_view words);

/// Shows a tooltip for the last item once the mouse has stopped on it.
void tooltip(std::string_view words, std::string_view footnote = {});
bool tooltip_is_due();

bool button(const char* label, std::string_view help, float width = 0, bool lit = false);

/// Of one of `count` buttons that fill the rest of a row.
float shared_width(int count);

enum class Icon { reset, play, pause, close };
bool icon_button(const char* id, Icon icon, ImU32 tint = color::text);

/// Returns whether it was edited, or with ImGuiInputTextFlags_EnterReturnsTrue whether it was entered.
bool text_field(const char* id, const char* hint, std::string& value, ImGuiInputTextFlags flags = 0);

/// A slider. A right click or Ctrl+click opens a field to type a number, which may lie outside `range`.
bool slider(double& value, Range range, bool logarithmic, const std::string& shown);

/// Fields side by side, to drag. A right click opens one field to type them all in, or one number for all.
bool number_fields(std::span<double> values, float speed, std::string_view unit = {});

/// A line of a legend.
void swatch(ImU32 tint, std::string_view meaning);

/// Draws a row's label, and sizes the next item to the rest of the row, less one icon button.
void row_label(std::string_view label, bool enabled = true);

/// Reserves a rectangle of the window for custom drawing.
Rect reserve_canvas(const char* id, vec2 size);

enum class Sampling { sharp, smooth, mipmapped };

/// Draws a texture, ignoring its alpha.
void draw_picture(ImDrawList& list, const DisplayTexture& picture, const Rect& area, Sampling sampling);

/// Draws a texture by its alpha. Its first row is the bottom.
void blend_picture(ImDrawList& list, unsigned texture, const Rect& area, ImU32 tint = IM_COL32_WHITE);

/// A window that fills `area` and stays behind the others.
void begin_docked(const char* id, const Rect& area, ImGuiWindowFlags flags = 0);

/// An undecorated window. `pivot`, a fraction of its size, is the point that is placed at `position`.
void begin_overlay(const char* id, vec2 position, vec2 pivot);

/// A tool's window. It stays in the corner `pivot` of `area` until dragged. Call ImGui::End only if this returns true.
/// Without a `width`, it is as wide as its content.
bool begin_tool_window(const char* title, bool& open, const Rect& area, vec2 pivot, float width = 0);

/// A modal window in the middle of the screen. Call `end_dialog` only if this returns true.
bool begin_dialog(const char* title, float width_in_ems);
void end_dialog(bool closes);

}  // namespace gnomon::viewer
