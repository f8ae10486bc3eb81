// The parts of the GUI. Each is an immediate-mode function of `UiState`, defined in the file of the same name.
#pragma once

#include <set>

#include "viewer/files/file_commands.h"
#include "viewer/panels/widgets.h"
#include "viewer/platform/input_queue.h"

namespace gnomon::viewer {

struct FileDialog {
    enum class Purpose { none, open, add, save };

    Purpose purpose = Purpose::none;
    Path folder;
    std::vector<Path> entries;  // Folders, which end in a separator, and then scenes.
    std::string name;
    std::string problem;
};

struct OutputDialog {
    enum class Kind { none, engine_export, comparison, sweep };

    Kind kind = Kind::none;
    std::string folder;
    std::set<std::string> left_out;  // The keys of the techniques that a comparison skips.
    bool both_layouts = false;
    bool tunes = false;
    std::array<std::string, 2> variations{"shadow.bleed=0:0.6:4", ""};
    std::string problem;
};

/// The session, and what the panels remember between frames.
struct UiState {
    Session session;
    std::function<ContextBinder()> background_context;
    FileCommands files{session};
    FileDialog dialog;
    OutputDialog output;
    ElementId listed_selection = no_element;  // As the Scene window last saw it.
    int frames_to_scroll = 0;
    std::string typed_name;
    float text_scale = 1;
    float plot_zoom = 1;  // Zoom of the inspector's depth axis.
    float magnification = 6;
    bool mouse_is_on_picture = false;
    bool dragging_divider = false;
    bool dragging_gizmo = false;
    bool dragging = false;
    bool flying = false;

    bool has_dialog() const {
        return dialog.purpose != FileDialog::Purpose::none || output.kind != OutputDialog::Kind::none ||
               files.question() != Question::none;
    }
};

/// Draws the controls. They come before the scene, so that an edit shows in the same frame. Returns the viewport's
/// area.
Rect draw_controls(UiState& ui, const Input& input);

void draw_viewport_and_tools(UiState& ui, const Rect& area);

void draw_side_panel(UiState& ui, const Rect& area);
void draw_status_bar(Session& session, const Rect& area);
void draw_sun_dial(Session& session);
void draw_tuning(Session& session);
void draw_model_rows(UiState& ui);
void draw_scene_window(UiState& ui, const Rect& area);
void draw_hints(Session& session, const Rect& area);
void draw_tour(Session& session, const Rect& area);
void navigate(UiState& ui, const Rect& area, const Input& input);

void draw_viewport(UiState& ui, const Rect& area);
void draw_slider_effect(const Session& session, const Rect& area);
void draw_legend(const Frame& frame);
void draw_editing_overlay(UiState& ui, const Rect& area);
void draw_frozen_outlines(const Viewport& viewport, const Rect& area);
void draw_inspector(UiState& ui, const Rect& area);
void draw_shadow_maps(Session& session, const Rect& area);
void draw_pass_times(Session& session, const Rect& area);
void draw_toasts(Messages& messages, const Rect& area);

void show_file_dialog(UiState& ui, FileDialog::Purpose purpose);
void draw_file_dialog(UiState& ui, const Input& input);
void draw_question_dialog(UiState& ui, const Input& input);
void show_output_dialog(UiState& ui, OutputDialog::Kind kind);
void draw_output_dialog(UiState& ui, const Input& input);

}  // namespace gnomon::viewer
