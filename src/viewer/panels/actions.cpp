#include "viewer/panels/actions.h"

#include <GLFW/glfw3.h>

#include <algorithm>

#include "settings/shadow_layout.h"
#include "viewer/settings/presets.h"
#include "viewer/settings/settings_as_cpp.h"
#include "workflow/command_text.h"

namespace gnomon::viewer {
namespace {

enum class Menu { file, edit, add, view, tools, more_tools, help };  // `tools` are also buttons.

struct Shortcut {
    const char* text = nullptr;  // Null for none.
    int symbol = 0;
    bool with_ctrl = false;
    bool with_shift = false;
};

struct Action {
    Menu menu;
    const char* label;
    Shortcut shortcut;
    const char* help;
    std::function<void(UiState&)> run;
    std::function<bool(const UiState&)> is_on;    // Set only for toggles.
    std::function<bool(const UiState&)> can_run;  // If not set, it always can.
};

Action toggle(Menu menu, const char* label, Shortcut shortcut, const char* help, bool Tools::*flag) {
    return {menu,
            label,
            shortcut,
            help,
            [flag](UiState& ui) { ui.session.tools.*flag = !(ui.session.tools.*flag); },
            [flag](const UiState& ui) { return ui.session.tools.*flag; }};
}

Action gizmo_mode(const char* label, Shortcut shortcut, const char* help, GizmoMode mode) {
    return {Menu::edit,
            label,
            shortcut,
            help,
            [mode](UiState& ui) { ui.session.editor.mode = mode; },
            [mode](const UiState& ui) { return ui.session.editor.mode == mode; }};
}

Action new_light(const char* label, Shortcut shortcut, const char* help, LightType type) {
    return {Menu::add, label, shortcut, help, [type](UiState& ui) { ui.session.editor.add_light(type); }};
}

Action new_output(Menu menu, const char* label, Shortcut shortcut, const char* help, OutputDialog::Kind kind) {
    return {menu,
            label,
            shortcut,
            help,
            [kind](UiState& ui) { show_output_dialog(ui, kind); },
            {},
            [](const UiState& ui) { return !ui.session.output.active(); }};
}

bool has_selection(const UiState& ui) {
    return ui.session.editor.selection() != no_element;
}

void copy_command(UiState& ui) {
    Session& session = ui.session;
    const std::string command = render_command_text(session.document.opened(), session.description(), session.camera);
    ImGui::SetClipboardText(command.c_str());
    session.messages.note("copy", "Copied: " + command);
}

void copy_as_cpp(UiState& ui) {
    ImGui::SetClipboardText(settings_as_cpp(ui.session.description()).c_str());
    ui.session.messages.note("copy", "Copied the shadow settings as C++, for Gnomon::shadows");
}

void next_camera(UiState& ui) {
    const std::vector<Camera>& cameras = ui.session.description().cameras;
    const auto index = std::ranges::find(cameras, ui.session.camera.name, &Camera::name) - cameras.begin();
    ui.session.use_camera(cameras[index + 1 < std::ssize(cameras) ? index + 1 : 0]);
}

void scale_text(UiState& ui, int steps) {
    constexpr float step = 0.25F;
    constexpr float smallest = 0.75F;  // Still legible.
    constexpr float largest = 3;       // The panel then fills half of a 1080p screen.
    ui.text_scale = std::clamp(ui.text_scale + steps * step, smallest, largest);
}

const std::vector<Action> actions{
    {Menu::file,
     "Open...",
     {"Ctrl+O", 'O', true},
     "Open a scene file, a model or a technique's .glsl file.",
     [](UiState& ui) { show_file_dialog(ui, FileDialog::Purpose::open); }},
    {Menu::file,
     "Reload",
     {"F5", GLFW_KEY_F5},
     "Read the scene again. A change to its files does this by itself.",
     [](UiState& ui) { ui.session.document.reload(); }},
    {Menu::file,
     "Save",
     {"Ctrl+S", 'S', true},
     "Write the edits into the scene file. Its comments and order stay.",
     [](UiState& ui) { ui.files.save(); }},
    {Menu::file,
     "Save as...",
     {"Ctrl+Shift+S", 'S', true, true},
     "Write the whole scene to a new file, which opens on this view.",
     [](UiState& ui) { ui.files.save_as(); }},
    new_output(Menu::file, "Export...", {"Ctrl+E", 'E', true}, "Write the scene and its bake for an engine.",
               OutputDialog::Kind::engine_export),
    {Menu::file,
     "Capture",
     {"F12", GLFW_KEY_F12},
     "Write the picture, and beside it the scene file that reproduces it.",
     [](UiState& ui) { ui.session.capture(); }},
    {Menu::file,
     "Copy as command line",
     {"Ctrl+C", 'C', true},
     "Copy the gnomon render command for this picture.",
     copy_command},
    {Menu::file,
     "Copy settings as C++",
     {"Ctrl+Shift+C", 'C', true, true},
     "Copy the shadow settings for an engine that uses the library Gnomon::shadows.",
     copy_as_cpp},
    {Menu::file, "Quit", {"Ctrl+Q", 'Q', true}, "Close the viewer.", [](UiState& ui) { ui.files.quit(); }},

    {Menu::edit,
     "Undo",
     {"Ctrl+Z", 'Z', true},
     "Take back the last edit.",
     [](UiState& ui) { ui.session.undo(); },
     {},
     [](const UiState& ui) { return ui.session.document.can_undo(); }},
    {Menu::edit,
     "Redo",
     {"Ctrl+Y", 'Y', true},
     "Make the edit that was undone again. Ctrl+Shift+Z does too.",
     [](UiState& ui) { ui.session.redo(); },
     {},
     [](const UiState& ui) { return ui.session.document.can_redo(); }},
    toggle(Menu::edit, "Edit the scene", {"F2", GLFW_KEY_F2},
           "List the models, lights and cameras, to add and place them.", &Tools::scene),
    {Menu::edit,
     "Duplicate",
     {"Ctrl+D", 'D', true},
     "Put a copy of the selection beside it.",
     [](UiState& ui) { ui.session.editor.duplicate_selection(); },
     {},
     has_selection},
    {Menu::edit,
     "Delete",
     {"Delete", GLFW_KEY_DELETE},
     "Take the selection out of the scene.",
     [](UiState& ui) { ui.session.editor.delete_selection(); },
     {},
     has_selection},
    gizmo_mode("Move", {"J", 'J'}, "Drag an arrow or a square to move the selection.", GizmoMode::move),
    gizmo_mode("Turn", {"K", 'K'}, "Drag a ring to turn the selection.", GizmoMode::turn),
    gizmo_mode("Scale", {"L", 'L'}, "Drag the middle to scale a model, or an arm to stretch it.", GizmoMode::scale),
    {Menu::edit,
     "Snap",
     {"N", 'N'},
     "Drag in steps. Holding Ctrl switches this for one drag.",
     [](UiState& ui) { ui.session.editor.snaps = !ui.session.editor.snaps; },
     [](const UiState& ui) { return ui.session.editor.snaps; }},

    {Menu::add,
     "Add a model...",
     {"Ctrl+I", 'I', true},
     "A model file. You can also drop one where it is to stand.",
     [](UiState& ui) { show_file_dialog(ui, FileDialog::Purpose::add); }},
    new_light("Add a lamp", {"Ctrl+L", 'L', true}, "A point light, over the middle of the picture.", LightType::point),
    new_light("Add a spot light", {}, "It shines on the middle of the picture.", LightType::spot),
    new_light("Add a sun", {}, "A directional light.", LightType::directional),
    {Menu::add,
     "Add a ground",
     {},
     "A grey disc under the models. Exports leave it out.",
     [](UiState& ui) { ui.session.editor.add_ground(); }},
    {Menu::add,
     "Keep this view as a camera",
     {"B", 'B'},
     "The view is saved with the scene only once it is kept.",
     [](UiState& ui) { ui.session.use_camera(ui.session.editor.keep_view()); }},

    {Menu::view,
     "Frame the scene",
     {"F", 'F'},
     "Step back until the whole scene is in the picture.",
     [](UiState& ui) { ui.session.frame_scene(); }},
    {Menu::view, "Next camera", {"C", 'C'}, "Go to the scene's next camera.", next_camera},
    {Menu::view,
     "Play or pause",
     {"Space", GLFW_KEY_SPACE},
     "Run the scene's animation.",
     [](UiState& ui) { ui.session.playing = !ui.session.playing; }},
    {Menu::view,
     "Larger text",
     {"Ctrl+=", GLFW_KEY_EQUAL, true},
     "Enlarge the panel and its text.",
     [](UiState& ui) { scale_text(ui, 1); }},
    {Menu::view,
     "Smaller text",
     {"Ctrl+-", GLFW_KEY_MINUS, true},
     "Shrink the panel and its text.",
     [](UiState& ui) { scale_text(ui, -1); }},
    toggle(Menu::view, "Panel", {"F1", GLFW_KEY_F1}, "Show or hide this panel.", &Tools::panel),
    toggle(Menu::view, "Show what sliders do", {}, "Mark the pixels that a held slider changes.",
           &Tools::slider_effects),

    {Menu::help,
     "Take the tour",
     {},
     "See what each slider mends. Your scene comes back when you leave.",
     [](UiState& ui) { ui.session.tour.go_to(0); }},
    toggle(Menu::help, "Keys", {"?", 0}, "List the keys and what the mouse does.", &Tools::keys),

    toggle(Menu::tools, "Split", {"X", 'X'}, "Put another technique, the other layout or the truth beside this one.",
           &Tools::split),
    toggle(Menu::tools, "Score", {"R", 'R'}, "Measure error, leak and acne against ray-traced truth.", &Tools::scores),
    toggle(Menu::tools, "Inspect", {"I", 'I'}, "Click a point to see why it has its shadow.", &Tools::inspector),
    toggle(Menu::more_tools, "Magnify", {"Z", 'Z'}, "Enlarge the pixels under the mouse.", &Tools::magnifier),
    toggle(Menu::more_tools, "Maps", {"V", 'V'}, "Show the depth and the moments of each cascade, or level of pages.",
           &Tools::maps),
    {Menu::more_tools,
     "Freeze",
     {"G", 'G'},
     "Keep this camera's cascades, or its pages' detail, and look from outside.",
     [](UiState& ui) { ui.session.freeze_shadows(!ui.session.shadows_are_frozen()); },
     [](const UiState& ui) { return ui.session.shadows_are_frozen(); }},
    toggle(Menu::more_tools, "Times", {"P", 'P'}, "Plot how long each pass takes.", &Tools::pass_times),
    {Menu::tools,
     "Tune",
     {"U", 'U'},
     "Search the biases, the bleed and the parameters for the least error in this view.",
     [](UiState& ui) {
         ui.session.tuning.active() ? ui.session.tuning.reset() : ui.session.tuning.request(TuneJob::Scope::view);
     },
     [](const UiState& ui) { return ui.session.tuning.active(); }},

    {Menu::more_tools,
     "Tune all cameras",
     {"Shift+U", 'U', false, true},
     "Search for the least mean error over the scene's cameras and this view.",
     [](UiState& ui) { ui.session.tuning.request(TuneJob::Scope::all_cameras); }},
    new_output(Menu::more_tools, "Compare...", {"F3", GLFW_KEY_F3},
               "Score and time the techniques in this view, and write a report.", OutputDialog::Kind::comparison),
    new_output(Menu::more_tools, "Sweep...", {"F4", GLFW_KEY_F4},
               "Draw and score this view for each value of a setting.", OutputDialog::Kind::sweep),
};

constexpr std::array<std::array<const char*, 2>, 12> gestures{{
    {"Click", "Select"},
    {"Drag", "Orbit"},
    {"Right drag", "Look round"},
    {"Middle or Shift+drag", "Pan"},
    {"Wheel", "Zoom"},
    {"Ctrl+drag", "Move the sun"},
    {"W A S D, Q E", "Fly; Shift is faster"},
    {"Wheel in right drag", "Flying speed"},
    {"Hold T", "Ray-traced truth"},
    {"Hold M", "Without the shadowmask"},
    {"1 to 9", "Choose the view"},
    {"Esc", "Close the tools"},
}};

bool can_run(const Action& action, const UiState& ui) {
    return !action.can_run || action.can_run(ui);
}

void run(const Action& action, UiState& ui) {
    if (can_run(action, ui)) ui.session.attempt([&] { action.run(ui); });
}

void menu_items(UiState& ui, Menu menu) {
    for (const Action& action : actions) {
        if (action.menu != menu) continue;
        if (ImGui::MenuItem(action.label, action.shortcut.text, action.is_on && action.is_on(ui), can_run(action, ui)))
            run(action, ui);
        tooltip(action.help);
    }
}

void scene_items(UiState& ui, const char* title, const std::vector<Path>& scenes) {
    if (scenes.empty()) return;
    text(title, color::accent);
    ImGui::PushID(title);
    for (const Path& scene : scenes) {
        ImGui::PushID(to_utf8(scene).c_str());
        if (ImGui::MenuItem(to_utf8(scene.filename()).c_str())) ui.files.open(scene);
        tooltip(to_utf8(scene));
        ImGui::PopID();
    }
    ImGui::PopID();
}

void preset_items(SceneDescription& description) {
    for (const Preset& preset : presets()) {
        if (ImGui::MenuItem(preset.name, nullptr, matches(preset, description))) apply(preset, description);
        const std::string maps = description.shadow.uses_pages()
                                     ? fmt::format("Pages at detail {}", preset.detail)
                                     : fmt::format("{} cascades of {} texels", preset.cascades, preset.resolution);
        tooltip(fmt::format("{}, {} depth samples, {} blur taps, {} samples per pixel", maps, preset.shadow_samples,
                            preset.blur, preset.picture_samples));
    }
}

void menu(const char* title, const Callback& draw_items) {
    if (!ImGui::BeginMenu(title)) return;
    draw_items();
    ImGui::EndMenu();
}

const Action& action_called(std::string_view label) {
    return actions.at(std::ranges::find(actions, label, &Action::label) - actions.begin());
}

/// Shift is ignored where it has no action of its own: many layouts need it for "=".
const Action* action_for(const Key& key) {
    if (key.symbol == 'Z' && key.with_ctrl && key.with_shift) return &action_called("Redo");
    const Action* found = nullptr;
    for (const Action& action : actions) {
        const Shortcut& shortcut = action.shortcut;
        if (shortcut.symbol != key.symbol || shortcut.with_ctrl != key.with_ctrl) continue;
        if (shortcut.with_shift == key.with_shift) return &action;
        if (!shortcut.with_shift) found = &action;
    }
    return found;
}

void key_row(const char* keys, const char* meaning, float indent) {
    text(keys, color::accent);
    ImGui::SameLine(indent);
    text(meaning);
}

}  // namespace

void run_shortcuts(UiState& ui, const Input& input) {
    Session& session = ui.session;
    if (ImGui::GetIO().WantTextInput || ui.has_dialog()) return;
    if (input.text.find(U'?') != std::u32string::npos) session.tools.keys = !session.tools.keys;
    if (!input.pressed) return;
    const Key& key = *input.pressed;
    if (ui.dragging_gizmo) {
        if (key.code == GLFW_KEY_ESCAPE) session.editor.cancel_drag();
        return;
    }
    if (const Action* action = action_for(key)) run(*action, ui);
    if (key.code >= GLFW_KEY_1 && key.code <= GLFW_KEY_9) {
        SceneDescription& description = session.description();
        description.capture.view = named_for_layout(static_cast<View>(key.code - GLFW_KEY_1), description.shadow);
    }
    if (key.code == GLFW_KEY_ESCAPE) {
        session.tools = {.panel = session.tools.panel,
                         .comparison = session.tools.comparison,
                         .other_technique = session.tools.other_technique,
                         .slider_effects = session.tools.slider_effects};
        session.freeze_shadows(false);
        while (!session.messages.shown().empty()) session.messages.dismiss(0);
    }
}

void draw_menus(UiState& ui) {
    if (!ImGui::BeginMenuBar()) return;
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2(em(0.45F), em(0.45F)));
    menu("File", [&] { menu_items(ui, Menu::file); });
    menu("Edit", [&] {
        menu_items(ui, Menu::edit);
        ImGui::Separator();
        menu_items(ui, Menu::add);
    });
    menu("Scenes", [&] {
        scene_items(ui, "Bundled", ui.session.bundled);
        scene_items(ui, "Recent", ui.session.recent);
    });
    menu("Quality", [&] { preset_items(ui.session.description()); });
    menu("View", [&] { menu_items(ui, Menu::view); });
    menu("Tools", [&] {
        menu_items(ui, Menu::tools);
        ImGui::Separator();
        menu_items(ui, Menu::more_tools);
    });
    menu("Help", [&] { menu_items(ui, Menu::help); });
    ImGui::PopStyleVar();
    ImGui::EndMenuBar();
}

void draw_add_items(UiState& ui) {
    menu_items(ui, Menu::add);
}

void draw_action_button(UiState& ui, std::string_view label, float width) {
    const Action& action = action_called(label);
    const std::string help = fmt::format("{} ({})", action.help, action.shortcut.text);
    if (button(action.label, help, width, action.is_on && action.is_on(ui))) run(action, ui);
}

void draw_tool_buttons(UiState& ui) {
    constexpr int per_row = 4;
    const float width = shared_width(per_row);
    int count = 0;
    for (const Action& action : actions) {
        if (action.menu != Menu::tools) continue;
        if (count++ % per_row != 0) ImGui::SameLine();
        draw_action_button(ui, action.label, width);
    }
}

void draw_key_list(UiState& ui, const Rect& area) {
    if (!begin_tool_window("Keys", ui.session.tools.keys, area, vec2(0.5F))) return;
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2(em(2), em(0.25F)));
    const auto action_rows = [](Menu menu, float indent) {
        for (const Action& action : actions) {
            if (action.menu == menu && action.shortcut.text != nullptr)
                key_row(action.shortcut.text, action.label, indent);
        }
    };
    ImGui::BeginGroup();
    for (const auto& [gesture, meaning] : gestures) key_row(gesture, meaning, em(10.5F));
    action_rows(Menu::file, em(10.5F));
    ImGui::EndGroup();
    ImGui::SameLine();
    ImGui::BeginGroup();
    for (const Menu menu : {Menu::view, Menu::tools, Menu::more_tools, Menu::help}) action_rows(menu, em(4));
    ImGui::EndGroup();
    ImGui::SameLine();
    ImGui::BeginGroup();
    for (const Menu menu : {Menu::edit, Menu::add}) action_rows(menu, em(4));
    ImGui::EndGroup();
    ImGui::PopStyleVar();
    ImGui::End();
}

}  // namespace gnomon::viewer
