#include "viewer/panels/setting_row.h"

#include <algorithm>
#include <cctype>

#include "viewer/panels/technique_items.h"
#include "viewer/panels/widgets.h"
#include "viewer/settings/copy_setting.h"
#include "viewer/settings/technique_list.h"

namespace gnomon::viewer {
namespace {

std::string label_of(std::string_view key) {
    if (key == "fov") return "Field of view";
    if (key == "memory_mb") return "Memory";
    if (key == "hdr") return "HDR";
    if (key == "pcss_taps") return "PCSS taps";
    std::string label(key);
    std::ranges::replace(label, '_', ' ');
    label[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(label[0])));
    return label;
}

// What a pixel of dragging adds to a value that has no slider.
constexpr double relative_drag_speed = 0.005;  // Of the value, or of 1 if it is smaller.
constexpr float angle_drag_speed = 0.5F;       // Degrees.
constexpr float position_drag_speed = 0.05F;   // Metres.
constexpr float unit_drag_speed = 0.005F;      // Colours, directions and scales, which are near 1.

constexpr size_t max_unit_length = 5;  // Longer units do not fit in the control, and show only in the tooltip.

/// Edits a field of any type, and keeps it within the setting's range and rule.
struct Control {
    const Setting& setting;
    const RowOptions& options;

    double clamped(double value) const { return std::clamp(value, setting.range.min, setting.range.max); }

    std::string with_unit(const std::string& number) const {
        if (setting.unit == "degrees") return number + "°";
        if (setting.unit.ends_with("texels")) return number + (number == "1" ? " texel" : " texels");
        const bool is_short = !setting.unit.empty() && setting.unit.size() <= max_unit_length && setting.unit != "1/m";
        return is_short ? fmt::format("{} {}", number, setting.unit) : number;
    }

    bool edit_number(double& value, const std::string& shown) const {
        const auto speed = static_cast<float>(std::max(std::abs(value), 1.0) * relative_drag_speed);
        const bool changed = setting.slider ? slider(value, *setting.slider, setting.logarithmic, shown)
                                            : number_fields({&value, 1}, speed, with_unit(""));
        if (changed) value = std::isfinite(value) ? clamped(value) : clamped(0);
        return changed;
    }

    void operator()(bool* value) const { ImGui::Checkbox("##", value); }
    void operator()(double* value) const { edit_number(*value, with_unit(fmt::format("{:.4g}", *value))); }

    void operator()(int* value) const {
        double number = *value;
        if (!edit_number(number, with_unit(std::to_string(*value)))) return;
        if (setting.logarithmic && ImGui::IsItemActive()) number = clamped(std::exp2(std::round(std::log2(number))));
        *value = static_cast<int>(std::lround(number)) | (setting.rule == Rule::odd ? 1 : 0);
    }

    void operator()(const OptionalNumber& field) const {
        if (!*field.value && !field.automatic) {
            if (ImGui::Button("automatic", {ImGui::CalcItemWidth(), 0})) *field.value = clamped(field.initial);
            return;
        }
        double number = field.value->value_or(field.automatic.value_or(0));
        const bool is_whole = setting.rule == Rule::whole;
        if (edit_number(number, with_unit(fmt::format("{:.{}g}", number, is_whole ? 6 : 3))))
            *field.value = is_whole ? std::round(number) : number;
    }

    void edit_vector(dvec3& value) const {
        dvec3 edited = value;
        const bool is_small = setting.is_color || setting.rule != Rule::none;
        const float speed = setting.slider ? angle_drag_speed : is_small ? unit_drag_speed : position_drag_speed;
        if (!number_fields({&edited.x, 3}, speed)) return;
        if (glm::any(glm::isnan(edited)) || (setting.rule == Rule::direction && edited == dvec3(0))) return;
        if (setting.rule == Rule::scale && edited.x * edited.y * edited.z == 0) return;
        value = {clamped(edited.x), clamped(edited.y), clamped(edited.z)};
    }

    void edit_color(dvec3& value) const {
        vec3 shown;
        for (int channel = 0; channel < 3; ++channel)
            shown[channel] = srgb_from_linear(static_cast<float>(value[channel]));
        if (ImGui::ColorButton("##", {shown.r, shown.g, shown.b, 1}, ImGuiColorEditFlags_NoTooltip,
                               {ImGui::CalcItemWidth(), ImGui::GetFrameHeight()})) {
            ImGui::OpenPopup("picker");
        }
        if (!ImGui::BeginPopup("picker")) return;
        ImGui::PushItemWidth(em(14));
        if (ImGui::ColorPicker3("##picker", &shown.x,
                                ImGuiColorEditFlags_NoInputs | ImGuiColorEditFlags_NoSidePreview)) {
            for (int channel = 0; channel < 3; ++channel) value[channel] = linear_from_srgb(shown[channel]);
        }
        text(setting.unit, color::faint);
        edit_vector(value);
        ImGui::PopItemWidth();
        ImGui::EndPopup();
    }

    void operator()(dvec3* value) const { setting.is_color ? edit_color(*value) : edit_vector(*value); }

    void operator()(ivec2* value) const {
        if (ImGui::InputInt2("##", &value->x)) *value = ivec2(clamped(value->x), clamped(value->y));
    }

    void operator()(std::string* value) const {
        std::string edited = *value;
        if (text_field("##", "", edited, ImGuiInputTextFlags_EnterReturnsTrue)) *value = edited;
    }

    void operator()(Path* value) const {
        std::string edited = to_utf8(*value);
        if (!text_field("##", "none", edited, ImGuiInputTextFlags_EnterReturnsTrue)) return;
        *value = edited.empty() ? Path() : std::filesystem::absolute(path_from_utf8(edited));
    }

    void operator()(const Choice& choice) const {
        const size_t current = choice.get();
        if (!ImGui::BeginCombo("##", std::string(choice.names[current]).c_str(), ImGuiComboFlags_HeightLarge)) return;
        for (size_t index = 0; index < choice.names.size(); ++index) {
            if (choice.names[index] == options.hidden_choice) continue;
            if (ImGui::Selectable(std::string(choice.names[index]).c_str(), index == current)) choice.set(index);
        }
        ImGui::EndCombo();
    }

    void operator()(const TechniqueField& field) const {
        const std::string shown = menu_name(*field.shadow->technique);
        if (!ImGui::BeginCombo("##", shown.c_str(), ImGuiComboFlags_HeightLarge)) return;
        if (const auto chosen = technique_items(options.techniques, shown)) set_technique(*field.shadow, *chosen);
        ImGui::EndCombo();
    }

    void operator()(Parameters* /*parameters*/) const {}  // Each gets a row of its own.

    void operator()(std::vector<Part>* /*parts*/) const {}  // See model_rows.cpp.

    void operator()(std::vector<PathKey>* keys) const {
        text(keys->empty() ? "none" : fmt::format("{} keys", keys->size()), color::faint);
    }
};

std::string shown_value(const Setting& setting) {
    if (!is_unset(setting)) return value_text(setting);
    return std::holds_alternative<OptionalNumber>(setting.field) ? "automatic" : "none";
}

std::string footnote_of(const Table& table, const Setting& setting) {
    std::string key(table.kind);
    if (table.index) key += "." + (table.name.empty() ? std::to_string(*table.index) : table.name);
    std::string note = fmt::format("{}.{} = {}", key, setting.key, shown_value(setting));
    if (!setting.unit.empty()) note += fmt::format("\nUnit: {}", setting.unit);
    if (std::holds_alternative<dvec3*>(setting.field)) {
        if (!setting.is_color) note += "\nRight-click to type three numbers, or one for all.";
    } else if (setting.slider || std::holds_alternative<double*>(setting.field) ||
               std::holds_alternative<int*>(setting.field)) {
        note += "\nRight-click to type a number.";
    }
    return note;
}

}  // namespace

bool setting_row(const Table& table, const Setting& setting, const Setting& original, const RowOptions& options) {
    const bool enabled = options.why_unused.empty();
    ImGui::PushID(fmt::format("{}.{}.{}", table.kind, table.index.value_or(0), setting.key).c_str());
    const float reset_x = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight();
    ImGui::BeginGroup();
    ImGui::BeginDisabled(!enabled);
    row_label(options.label.empty() ? label_of(setting.key) : std::string(options.label), enabled);
    std::visit(Control{setting, options}, setting.field);
    ImGui::EndDisabled();
    ImGui::EndGroup();
    if (options.is_pointed_at) {
        ImGui::GetWindowDrawList()->AddRect(im(from_im(ImGui::GetItemRectMin()) - 2.0F),
                                            im(from_im(ImGui::GetItemRectMax()) + 2.0F), color::highlight,
                                            ImGui::GetStyle().FrameRounding, 0, 2.0F);
    }
    const bool is_held = ImGui::IsItemActive();
    if (tooltip_is_due()) {
        tooltip(setting.help, enabled ? footnote_of(table, setting) : std::string(options.why_unused));
    }

    ImGui::SameLine();
    ImGui::SetCursorPosX(reset_x);
    const std::string original_value = shown_value(original);
    if (icon_button("reset", Icon::reset, has_same_value(setting, original) ? color::line : color::accent)) {
        copy_setting(original, setting);
    }
    tooltip("Reset to what the scene was opened or last saved with", original_value);
    ImGui::PopID();
    return is_held;
}

}  // namespace gnomon::viewer
