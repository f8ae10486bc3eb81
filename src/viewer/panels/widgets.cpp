#include "viewer/panels/widgets.h"

#include <glad/gl.h>

#include <algorithm>
#include <cstdint>
#include <set>

#include "core/format.h"
#include "viewer/panels/typed_numbers.h"

namespace gnomon::viewer {
namespace {

double slider_fraction(double value, Range range, bool logarithmic) {
    value = std::clamp(value, range.min, range.max);
    return logarithmic ? std::log(value / range.min) / std::log(range.max / range.min)
                       : (value - range.min) / (range.max - range.min);
}

/// The value at a fraction of the slider, rounded to about a pixel's worth so that saved numbers are short.
double value_at(double share, Range range, bool logarithmic) {
    const double value =
        logarithmic ? range.min * std::pow(range.max / range.min, share) : std::lerp(range.min, range.max, share);
    constexpr double min_linear_steps = 60;  // Rounding the step down to a power of ten makes up to 600.
    const double step = logarithmic ? value / 10 : (range.max - range.min) / min_linear_steps;
    const double per_unit = std::pow(10, -std::floor(std::log10(step)));
    return std::round(value * per_unit) / per_unit;
}

/// The popup "type". Returns whether numbers were entered.
bool typed_numbers(std::span<double> values) {
    if (!ImGui::BeginPopup("type")) return false;
    if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
    std::string typed = numbers_to_edit(values);
    ImGui::SetNextItemWidth(em(4 + 4 * static_cast<float>(values.size())));
    const bool entered =
        text_field("##number", "", typed, ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    if (ImGui::IsItemDeactivated() || entered) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    return entered && read_typed_numbers(typed, values);
}

/// With as many digits as the width holds.
std::string number_that_fits(double value, std::string_view unit, float width) {
    std::string shown;
    for (int digits = 6; digits > 0; --digits) {
        shown = fmt::format("{:.{}g}", value, digits);
        if (const size_t at = shown.find('e'); at != std::string::npos)
            shown = fmt::format("{}e{}", shown.substr(0, at), std::stoi(shown.substr(at + 1)));
        shown += unit;
        if (ImGui::CalcTextSize(shown.c_str()).x <= width) break;
    }
    return shown;
}

void draw_icon(ImDrawList& list, Icon icon, vec2 centre, ImU32 tint) {
    const float radius = 0.32F * ImGui::GetFontSize();
    const float stroke = 0.3F * radius;
    const auto at = [&](float x, float y) { return im(centre + radius * vec2(x, y)); };
    switch (icon) {
        case Icon::reset:
            list.PathArcTo(im(centre), radius, -0.75F * pi, 0.85F * pi, 16);
            list.PathStroke(tint, 0, stroke);
            return list.AddTriangleFilled(at(-1.15F, -1.3F), at(-0.05F, -0.2F), at(-1.15F, -0.2F), tint);
        case Icon::play:
            return list.AddTriangleFilled(at(-0.7F, -1.1F), at(1.1F, 0), at(-0.7F, 1.1F), tint);
        case Icon::pause:
            list.AddRectFilled(at(-0.9F, -1), at(-0.25F, 1), tint);
            return list.AddRectFilled(at(0.25F, -1), at(0.9F, 1), tint);
        case Icon::close:
            list.AddLine(at(-0.8F, -0.8F), at(0.8F, 0.8F), tint, stroke);
            return list.AddLine(at(-0.8F, 0.8F), at(0.8F, -0.8F), tint, stroke);
    }
}

/// An ImGui draw callback. It filters through a sampler, leaving the renderer's textures unchanged. The sampler lives
/// as long as the context.
template <GLint filter>
void use_opaque_sampling(const ImDrawList*, const ImDrawCmd*) {
    static const GLuint sampler = [] {
        GLuint made = 0;
        glCreateSamplers(1, &made);
        glSamplerParameteri(made, GL_TEXTURE_MIN_FILTER, filter);
        glSamplerParameteri(made, GL_TEXTURE_MAG_FILTER, filter == GL_NEAREST ? GL_NEAREST : GL_LINEAR);
        for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
            glSamplerParameteri(made, axis, GL_CLAMP_TO_EDGE);
        return made;
    }();
    glBindSampler(0, sampler);
    glDisable(GL_BLEND);
}

}  // namespace

void text(std::string_view words, ImU32 tint) {
    ImGui::PushStyleColor(ImGuiCol_Text, tint);
    ImGui::TextUnformatted(std::string(words).c_str());
    ImGui::PopStyleColor();
}

void paragraph(std::string_view words, ImU32 tint) {
    ImGui::PushTextWrapPos(0);
    text(words, tint);
    ImGui::PopTextWrapPos();
}

void heading(std::string_view words) {
    ImGui::Spacing();
    text(words, color::accent);
}

bool tooltip_is_due() {
    constexpr double delay_seconds = 0.35;  // So that a passing mouse shows none.
    static vec2 resting_at(0);
    static double resting_since = 0;
    if (!ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled)) return false;
    const vec2 mouse = from_im(ImGui::GetMousePos());
    if (mouse != resting_at || ImGui::IsAnyMouseDown() || resting_since > ImGui::GetTime()) {
        resting_since = ImGui::GetTime();
    }
    resting_at = mouse;
    return ImGui::GetTime() > resting_since + delay_seconds;
}

void tooltip(std::string_view words, std::string_view footnote) {
    if (!tooltip_is_due()) return;
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(em(24));
    text(words);
    if (!footnote.empty()) text(footnote, color::faint);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

bool button(const char* label, std::string_view help, float width, bool lit) {
    ImGui::PushStyleColor(ImGuiCol_Button, lit ? color::dim_accent : color::control);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, lit ? color::dim_accent : color::hovered);
    const bool pressed = ImGui::Button(label, {width, 0});
    ImGui::PopStyleColor(2);
    tooltip(help);
    return pressed;
}

float shared_width(int count) {
    const float gap = ImGui::GetStyle().ItemSpacing.x;
    return std::floor((ImGui::GetContentRegionAvail().x + gap) / static_cast<float>(count) - gap);
}

bool icon_button(const char* id, Icon icon, ImU32 tint) {
    const Rect area{from_im(ImGui::GetCursorScreenPos()), vec2(ImGui::GetFrameHeight())};
    const bool pressed = ImGui::InvisibleButton(id, im(area.size));
    ImDrawList& list = *ImGui::GetWindowDrawList();
    if (ImGui::IsItemHovered()) {
        list.AddRectFilled(im(area.corner), im(area.end()), color::hovered, ImGui::GetStyle().FrameRounding);
    }
    draw_icon(list, icon, area.at(vec2(0.5F)), tint);
    return pressed;
}

bool text_field(const char* id, const char* hint, std::string& value, ImGuiInputTextFlags flags) {
    constexpr size_t room_to_type = 4096;  // Enough to paste the longest path on Linux.
    value.resize(value.size() + room_to_type);
    const bool changed = ImGui::InputTextWithHint(id, hint, value.data(), value.size(), flags);
    value.resize(value.find('\0'));
    return changed;
}

bool slider(double& value, Range range, bool logarithmic, const std::string& shown) {
    const double before = value;
    const Rect bar{from_im(ImGui::GetCursorScreenPos()), {ImGui::CalcItemWidth(), ImGui::GetFrameHeight()}};
    const bool with_ctrl = ImGui::GetIO().KeyCtrl;
    const bool clicked = ImGui::InvisibleButton("slider", im(bar.size));
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right) || (clicked && with_ctrl)) ImGui::OpenPopup("type");
    if (ImGui::IsItemActive() && !with_ctrl) {
        value =
            value_at(std::clamp((ImGui::GetMousePos().x - bar.corner.x) / bar.size.x, 0.0F, 1.0F), range, logarithmic);
    }

    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float rounding = ImGui::GetStyle().FrameRounding;
    const vec2 level = bar.at({slider_fraction(before, range, logarithmic), 1});
    const ImU32 back = ImGui::GetColorU32(ImGui::IsItemHovered() ? color::hovered : color::control);
    list.AddRectFilled(im(bar.corner), im(bar.end()), back, rounding);
    list.PushClipRect(im(bar.corner), im(level), true);
    list.AddRectFilled(im(bar.corner), im(bar.end()), ImGui::GetColorU32(color::dim_accent), rounding);
    list.PopClipRect();
    const vec2 text_corner = bar.at(vec2(0.5F)) - 0.5F * from_im(ImGui::CalcTextSize(shown.c_str()));
    list.AddText(im(glm::round(text_corner)), ImGui::GetColorU32(color::text), shown.c_str());
    return typed_numbers({&value, 1}) || value != before;
}

bool number_fields(std::span<double> values, float speed, std::string_view unit) {
    const auto count = static_cast<float>(values.size());
    const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
    const float width = std::floor((ImGui::CalcItemWidth() + gap) / count - gap);
    bool changed = false;
    bool types = false;
    for (double& value : values) {
        if (&value != values.data()) ImGui::SameLine(0, gap);
        ImGui::PushID(static_cast<int>(&value - values.data()));
        ImGui::SetNextItemWidth(width);
        changed |= ImGui::DragScalar("##", ImGuiDataType_Double, &value, speed, nullptr, nullptr,
                                     number_that_fits(value, unit, width - em(0.3F)).c_str(),
                                     ImGuiSliderFlags_NoRoundToFormat | ImGuiSliderFlags_NoInput);
        const bool is_double_click = ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
        types |= ImGui::IsItemClicked(ImGuiMouseButton_Right) || is_double_click ||
                 (ImGui::IsItemClicked() && ImGui::GetIO().KeyCtrl);
        ImGui::PopID();
    }
    if (types) ImGui::OpenPopup("type");
    return typed_numbers(values) || changed;
}

void swatch(ImU32 tint, std::string_view meaning) {
    const Rect box{from_im(ImGui::GetCursorScreenPos()) + em(0.1F), vec2(em(0.8F))};
    ImGui::GetWindowDrawList()->AddRectFilled(im(box.corner), im(box.end()), tint);
    ImGui::GetWindowDrawList()->AddRect(im(box.corner - 1.0F), im(box.end() + 1.0F), color::line);
    ImGui::Dummy(im(box.size));
    ImGui::SameLine();
    text(meaning);
}

void row_label(std::string_view label, bool enabled) {
    const float start = ImGui::GetCursorPosX();
    ImGui::AlignTextToFramePadding();
    text(label, enabled ? color::text : color::faint);
    ImGui::SameLine();
    constexpr float label_width = 8;  // Ems.
    ImGui::SetCursorPosX(std::max(start + em(label_width), ImGui::GetCursorPosX()));
    const float room =
        ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight() - ImGui::GetStyle().ItemInnerSpacing.x;
    ImGui::SetNextItemWidth(std::max(room, em(2)));
}

Rect reserve_canvas(const char* id, vec2 size) {
    const Rect area{from_im(ImGui::GetCursorScreenPos()), glm::max(size, 1.0F)};
    ImGui::InvisibleButton(id, im(area.size));
    return area;
}

void draw_picture(ImDrawList& list, const DisplayTexture& picture, const Rect& area, Sampling sampling) {
    if (picture.texture == 0) return list.AddRectFilled(im(area.corner), im(area.end()), color::inset);
    const float top = picture.top_row_first ? 0 : 1;
    constexpr std::array<ImDrawCallback, 3> callbacks{use_opaque_sampling<GL_NEAREST>, use_opaque_sampling<GL_LINEAR>,
                                                      use_opaque_sampling<GL_LINEAR_MIPMAP_LINEAR>};
    list.AddCallback(callbacks[static_cast<size_t>(sampling)], nullptr);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): ImTextureID is a pointer in some versions, an integer in others.
    list.AddImage((ImTextureID) static_cast<intptr_t>(picture.texture), im(area.corner), im(area.end()), {0, top},
                  {1, 1 - top});
    list.AddCallback(ImDrawCallback_ResetRenderState, nullptr);  // NOLINT(performance-no-int-to-ptr)
}

void blend_picture(ImDrawList& list, unsigned texture, const Rect& area, ImU32 tint) {
    if (texture == 0) return;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): see above.
    list.AddImage((ImTextureID) static_cast<intptr_t>(texture), im(area.corner), im(area.end()), {0, 1}, {1, 0}, tint);
}

void begin_docked(const char* id, const Rect& area, ImGuiWindowFlags flags) {
    ImGui::SetNextWindowPos(im(area.corner));
    ImGui::SetNextWindowSize(im(area.size));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0.0F);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0.0F);
    ImGui::Begin(id, nullptr,
                 flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoBringToFrontOnFocus);
    ImGui::PopStyleVar(2);
}

void begin_overlay(const char* id, vec2 position, vec2 pivot) {
    ImGui::SetNextWindowPos(im(position), ImGuiCond_Always, im(pivot));
    constexpr float opacity = 0.93F;  // Text stays legible over a white picture.
    ImGui::SetNextWindowBgAlpha(opacity);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2(em(0.55F), em(0.4F)));
    ImGui::Begin(id, nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoFocusOnAppearing);  // Taking the focus would end a drag.
    ImGui::PopStyleVar();
}

bool begin_tool_window(const char* title, bool& open, const Rect& area, vec2 pivot, float width) {
    static std::set<std::string> moved;  // Windows that the user has dragged. The others follow their corners.
    if (!open) {
        moved.erase(title);
        return false;
    }
    const Rect inside{area.corner + em(overlay_margin), area.size - em(2 * overlay_margin)};
    if (!moved.contains(title)) ImGui::SetNextWindowPos(im(inside.at(pivot)), ImGuiCond_Always, im(pivot));
    ImGui::SetNextWindowSizeConstraints({width, 0},
                                        width > 0 ? ImVec2(width, inside.size.y) : ImGui::GetIO().DisplaySize);
    const bool unfolded = ImGui::Begin(title, &open, ImGuiWindowFlags_AlwaysAutoResize);
    if (ImGui::IsItemClicked()) moved.insert(title);  // The last item is the title bar.
    if (!unfolded) ImGui::End();
    return unfolded;
}

bool begin_dialog(const char* title, float width_in_ems) {
    if (!ImGui::IsPopupOpen(title)) ImGui::OpenPopup(title);
    const vec2 screen = from_im(ImGui::GetIO().DisplaySize);
    ImGui::SetNextWindowPos(im(0.5F * screen), ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize({std::min(em(width_in_ems), screen.x), 0});
    return ImGui::BeginPopupModal(title, nullptr, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
}

void end_dialog(bool closes) {
    if (closes) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

}  // namespace gnomon::viewer
