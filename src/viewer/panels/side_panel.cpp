#include <algorithm>

#include "scene/light/lights.h"
#include "settings/shadow_layout.h"
#include "settings/techniques.h"
#include "viewer/panels/actions.h"
#include "viewer/panels/setting_rows.h"

namespace gnomon::viewer {
namespace {

/// A row for each of the technique's own parameters. Both settings have the same technique.
/// Returns whether one is held.
bool parameter_rows(ShadowSettings& edited, const ShadowSettings& original) {
    const Parameters values = biases_of(edited).parameters;
    const Parameters originals = biases_of(original).parameters;
    bool is_held = false;
    for (const Parameter& parameter : edited.technique->parameters) {
        const Range range{parameter.min, parameter.max};
        const auto bound_to = [&](double& number) {
            return Setting{parameter.name, &number, "", parameter.help, range, range, parameter.is_logarithmic};
        };
        double value = values.at(parameter.name);
        double original_value = originals.at(parameter.name);
        is_held |= setting_row({.kind = "shadow.parameters"}, bound_to(value), bound_to(original_value), {});
        if (parameter.is_integer) value = std::round(value);
        if (value != values.at(parameter.name)) edited.parameters[parameter.name] = value;
    }
    return is_held;
}

void main_section(Session& session, SceneDescription& original) {
    SceneDescription& edited = session.description();
    heading("Shadows");
    ShadowSettings chosen = edited.shadow;
    SettingRows("shadow", chosen, original.shadow).draw("technique", {.techniques = session.techniques.all()});
    // The reset button gives a file as it was when the scene was opened, so its latest version is looked up.
    if (chosen.technique != edited.shadow.technique)
        session.document.use_technique(session.techniques.add(chosen.technique));

    text(edited.shadow.technique->summary, color::faint);
    tooltip(edited.shadow.technique->summary);

    original.shadow = with_technique(original.shadow, edited.shadow.technique);
    const ShadowSettings before = edited.shadow;
    // Those that do nothing are dimmed and not hidden, so that the rows stay in place from one technique to the next.
    const SettingRows shadow("shadow", edited.shadow, original.shadow);
    const TourStep* step = session.tour.step();
    const auto draw = [&](Keys keys) {
        bool is_held = false;
        for (const std::string_view key : keys) {
            const bool is_pointed_at = step != nullptr && std::ranges::count(step->sliders, key) > 0;
            is_held |= shadow.draw(key, {.why_unused = why_unused(edited, key), .is_pointed_at = is_pointed_at});
        }
        return is_held;
    };
    bool holds_bias = draw({"depth_bias", "normal_bias", "moment_bias", "bleed"});
    holds_bias |= parameter_rows(edited.shadow, original.shadow);
    const bool holds_fade = draw({"fade", "max_distance"});
    std::optional<HeldSlider>& held = session.tools.held_slider;
    if (!holds_bias && !holds_fade) {
        held.reset();
    } else if (!held) {
        held = {before, holds_fade};
    }
    SettingRows("shadowmask", edited.shadowmask, original.shadowmask).draw("mode", {"Shadowmask"});
    SettingRows("render", edited.render, original.render).draw("exposure");
}

/// The layout, and those of its keys that have an effect and that `main_section` does not have.
void shadow_maps_section(SceneDescription& edited, SceneDescription& original) {
    if (const std::string_view reason = why_unused(edited, "layout"); !reason.empty())
        return paragraph(reason, color::faint);
    const SettingRows rows("shadow", edited.shadow, original.shadow);
    rows.draw("layout", {.hidden_choice = "auto"});  // It has a meaning only while a file is read.
    const Keys drawn{"layout",      "technique", "parameters", "depth_bias",  "normal_bias",
                     "moment_bias", "bleed",     "fade",       "max_distance"};
    rows.draw_if([&](std::string_view key) { return !is_among(key, drawn) && why_unused(edited, key).empty(); });
}

/// Of `pages` and `cascades`, it offers the one that is called after the layout.
void view_choice(SceneDescription& edited, SceneDescription& original) {
    for (View* view : {&edited.capture.view, &original.capture.view}) *view = named_for_layout(*view, edited.shadow);
    SettingRows("capture", edited.capture, original.capture)
        .draw("view", {.hidden_choice = layout_name(with_other_layout(edited.shadow))});
}

/// Only a scene with several lights offers it.
void light_choice(std::span<const Light> lights, std::string& chosen) {
    if (lights.size() < 2) return;
    const Light* shown = find_shown_light(lights, chosen);
    row_label("Light");
    if (ImGui::BeginCombo("##light", shown->name.c_str())) {
        for (const Light& light : lights) {
            // The sky's sun is the default, and naming it would break the saved file once the sky has none.
            if (ImGui::Selectable(light.name.c_str(), &light == shown))
                chosen = light.is_sky_sun.is_set ? "" : light.name;
        }
        ImGui::EndCombo();
    }
    tooltip("Whose visibility the views, the scores, the inspector and the tuner work with.");
}

void camera_choice(Session& session) {
    const std::vector<Camera>& cameras = session.description().cameras;
    const bool moved = std::ranges::count(cameras, session.camera) == 0;
    row_label("Camera");
    if (ImGui::BeginCombo("##camera", (session.camera.name + (moved ? " (moved)" : "")).c_str())) {
        for (const Camera& camera : cameras) {
            if (ImGui::Selectable(camera.name.c_str(), camera == session.camera)) session.use_camera(camera);
        }
        ImGui::EndCombo();
    }
    tooltip("Go to one of the scene's cameras. (C)");
    ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
    const auto named = std::ranges::find(cameras, session.camera.name, &Camera::name);
    if (icon_button("reset camera", Icon::reset, moved ? color::accent : color::line)) {
        session.use_camera(named != cameras.end() ? *named : cameras.front());
    }
    tooltip("Put the camera back");
}

void sun_section(Session& session) {
    std::vector<Light>& lights = session.description().lights;
    const Light* sun = find_sun(lights);
    if (sun == nullptr && find_sun(session.viewport.frame().lights) != nullptr)
        return paragraph("The sun is part of the sky's image, and follows the sky's intensity.", color::faint);
    if (sun == nullptr) return paragraph("No directional light casts real-time shadows here.", color::faint);
    const size_t index = sun - lights.data();
    draw_sun_dial(session);
    Light original = session.document.original(light_list, index);
    const SettingRows rows("light", lights[index], original, index, sun->name);
    for (const char* key : {"direction", "color", "intensity", "size", "shadow_color", "indirect"}) rows.draw(key);
    if (!sun->path.empty()) rows.draw("path");  // For its reset button, since the dial turns it.
}

void camera_section(UiState& ui, SceneDescription& original) {
    Session& session = ui.session;
    draw_action_button(ui, "Keep this view as a camera", -FLT_MIN);
    const auto named = std::ranges::find(original.cameras, session.camera.name, &Camera::name);
    Camera& opened = named != original.cameras.end() ? *named : original.cameras.front();
    SettingRows("camera", session.camera, opened, 0, session.camera.name).draw_if([&](std::string_view key) {
        return key != "name" && why_unused(session.camera, key).empty();
    });
    row_label("Flying speed");
    constexpr Range slider_speeds{0.01, 1000};  // m/s: from a table top to a landscape.
    constexpr Range typed_speeds{1e-6, 1e6};
    if (slider(session.fly_speed, slider_speeds, true, fmt::format("{:.3g} m/s", session.fly_speed))) {
        session.fly_speed = std::clamp(session.fly_speed, typed_speeds.min, typed_speeds.max);
    }
    tooltip("How fast W, A, S, D, Q and E move the camera.", "Unit: m/s");
}

void bake_section(Session& session, SceneDescription& original) {
    SettingRows("bake", session.description().bake, original.bake).draw_all_but();
    row_label("Automatic");
    ImGui::Checkbox("##automatic", &session.bake.automatic);
    tooltip("Bake again whenever something that the bake depends on has changed.");
}

void capture_section(Session& session, SceneDescription& original) {
    SettingRows("capture", session.description().capture, original.capture).draw_all_but({"view", "light"});
    row_label("");
    if (button("Size of the window", "Capture as many pixels as the picture has on screen.", ImGui::CalcItemWidth())) {
        session.description().capture.size = glm::max(session.viewport.frame().size, 1);
    }
    row_label("Folder");
    std::string folder = to_utf8(session.captures.folder);
    if (text_field("##folder", "the working folder", folder)) session.captures.folder = path_from_utf8(folder);
    tooltip("Where captures are written.");
    row_label("OpenEXR");
    ImGui::Checkbox("##exr", &session.captures.as_exr);
    tooltip("Write linear radiance as .exr, in place of a tone-mapped .png.");
}

void collapsible_sections(UiState& ui, SceneDescription& original) {
    Session& session = ui.session;
    SceneDescription& edited = session.description();
    if (ImGui::CollapsingHeader("Sun")) sun_section(session);
    if (ImGui::CollapsingHeader("Shadow maps")) shadow_maps_section(edited, original);
    if (ImGui::CollapsingHeader("Bake")) bake_section(session, original);
    if (ImGui::CollapsingHeader("Sky and picture")) {
        const SettingRows sky("sky", edited.sky, original.sky);
        sky.draw("color", {"Sky color"});
        sky.draw("image", {"Sky image"});
        sky.draw("intensity", {"Sky intensity"});
        if (!edited.sky.image.empty()) sky.draw("rotation", {"Sky rotation"});
        if (!edited.sky.image.empty()) sky.draw("sun", {"Sun from the image"});
        SettingRows("render", edited.render, original.render).draw_all_but({"exposure"});
    }
    if (ImGui::CollapsingHeader("Fog")) {
        SettingRows("fog", edited.fog, original.fog).draw_if([&](std::string_view key) {
            return why_unused(edited.fog, key).empty();
        });
    }
    if (ImGui::CollapsingHeader("Camera")) camera_section(ui, original);
    if (ImGui::CollapsingHeader("Capture settings")) capture_section(session, original);
}

void draw_sections(UiState& ui) {
    Session& session = ui.session;
    SceneDescription original = session.document.opened().description;
    main_section(session, original);
    heading("Look closer");
    view_choice(session.description(), original);
    light_choice(session.viewport.frame().lights, session.description().capture.light);
    camera_choice(session);
    draw_tool_buttons(ui);
    draw_tuning(session);
    const float width = shared_width(2);
    draw_action_button(ui, "Edit the scene", width);
    ImGui::SameLine();
    draw_action_button(ui, "Capture", width);
    heading("More settings");
    collapsible_sections(ui, original);
}

}  // namespace

void draw_side_panel(UiState& ui, const Rect& area) {
    begin_docked("panel", area, ImGuiWindowFlags_MenuBar);
    draw_menus(ui);
    draw_sections(ui);
    ImGui::End();
}

}  // namespace gnomon::viewer
