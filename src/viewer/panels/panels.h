// The parts of the GUI. Each is an immediate-mode function of `UiState`, defined in the file of the same name.
#pragma once

#include "viewer/panels/widgets.h"
#include "viewer/platform/input_queue.h"
#include "viewer/session.h"

namespace gnomon::viewer {

struct FileDialog {
    enum class Purpose { none, open, save };

    Purpose purpose = Purpose::none;
    Path folder;
    std::vector<Path> entries;  // Folders, which end in a separator, and then scenes.
    std::string name;
    std::string problem;
};

/// The session, and what the panels remember between frames.
struct UiState {
    Session session;
    FileDialog dialog;
    float text_scale = 1;
    float plot_zoom = 1;  // Zoom of the inspector's depth axis.
    float magnification = 6;
    bool mouse_is_on_picture = false;
    bool dragging_divider = false;
    bool dragging = false;
    bool flying = false;
    bool quit = false;
};

/// Draws the controls. They come before the scene, so that an edit shows in the same frame. Returns the viewport's
/// area.
Rect draw_controls(UiState& ui, const Input& input);

void draw_viewport_and_tools(UiState& ui, const Rect& area);

void draw_side_panel(UiState& ui, const Rect& area);
void draw_status_bar(Session& session, const Rect& area);
void draw_sun_dial(Session& session);
void draw_tuning(Session& session);
void navigate(UiState& ui, const Rect& area, const Input& input);

void draw_viewport(UiState& ui, const Rect& area);
void draw_frozen_outlines(const Viewport& viewport, const Rect& area);
void draw_inspector(UiState& ui, const Rect& area);
void draw_shadow_maps(Session& session, const Rect& area);
void draw_pass_times(Session& session, const Rect& area);
void draw_toasts(Messages& messages, const Rect& area);

void show_file_dialog(UiState& ui, FileDialog::Purpose purpose);
void draw_file_dialog(UiState& ui, const Input& input);

}  // namespace gnomon::viewer
