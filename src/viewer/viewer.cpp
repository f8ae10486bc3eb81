#include "viewer/viewer.h"

#include <cstdio>
#include <cstdlib>

#include "viewer/panels/panels.h"
#include "viewer/platform/gui.h"
#include "workflow/bundled_scenes.h"

namespace gnomon {
namespace viewer {
namespace {

constexpr double file_poll_seconds = 0.2;  // Also the longest sleep. A saved file shows within two polls.
constexpr double progress_seconds = 0.5;   // Between frames that only update progress bars.

constexpr double tooltip_seconds = 1;   // Frames go on this long after an event, so that a tooltip can appear.
constexpr int frames_after_event = 3;   // ImGui needs that many to size and place a new window.
constexpr int frames_after_change = 2;  // One to lay the controls out again, and one to show them.

std::optional<Path> shader_folder(const ViewerOptions& options) {
    if (options.shader_folder) {
        if (std::filesystem::is_directory(*options.shader_folder)) return options.shader_folder;
        fail("{}: not a folder of shaders", to_utf8(*options.shader_folder));
    }
    const Path checkout = assets_folder().parent_path();
    if (std::filesystem::exists(checkout / "CMakeLists.txt")) return checkout / "shaders";
    return {};
}

/// Draws frames only on demand, so that an idle viewer leaves the CPU and the GPU to the bake.
class MainLoop {
public:
    MainLoop(const ViewerOptions& options, const OpenScene& first, const Camera& camera,
             const std::optional<Path>& shaders)
        : window_(options.window_size, options.device),
          ui_{.session = {first, camera, shaders, default_cache_folder(), Window::wake},
              .background_context = [this] { return window_.background_context(); }} {}

    void run() {
        while (!ui_.files.has_quit()) {
            if (window_.take_close_request()) {
                ui_.files.quit();
                if (ui_.has_dialog()) window_.restore();
                pending_frames_ = frames_after_event;
            } else if (!wait_for_redraw()) {
                report_idle();
            } else if (window_.minimised()) {
                ui_.session.playing = false;
                pending_frames_ = 0;
            } else {
                draw_frame();
            }
        }
    }

private:
    /// Sleeps until an event, a worker's result or the next file poll. Returns whether to draw a frame.
    bool wait_for_redraw() {
        Session& session = ui_.session;
        const bool needs_frame_now =
            pending_frames_ > 0 || !window_.input().empty() || session.animating() || ui_.flying;
        const bool had_event = window_.wait_for_events(needs_frame_now && !window_.minimised() ? 0 : file_poll_seconds);
        bool has_results = session.callbacks.run_pending();
        if (had_event) last_event_at_ = clock_.seconds();
        if (clock_.seconds() >= files_polled_at_ + file_poll_seconds) {
            files_polled_at_ = clock_.seconds();
            has_results |= session.watch_files();
        }
        if (had_event || has_results) idle_is_reported_ = false;
        if (has_results) pending_frames_ = std::max(pending_frames_, 1);
        if (had_event) pending_frames_ = frames_after_event;
        const bool tooltip_is_due = clock_.seconds() < last_event_at_ + tooltip_seconds;
        const bool progress_is_due = clock_.seconds() >= drawn_at_ + progress_seconds &&
                                     (session.active() || session.messages.any_will_expire());
        return needs_frame_now || pending_frames_ > 0 || tooltip_is_due || progress_is_due ||
               session.viewport.is_debouncing();
    }

    /// Tells a script that drives the window when the screen shows the final result of all its input.
    void report_idle() {
        if (!logs_idle_ || ui_.session.active() || std::exchange(idle_is_reported_, true)) return;
        fmt::print(stderr, "Idle\n");
    }

    void draw_frame() {
        Session& session = ui_.session;
        const Input& input = window_.input().next_frame();
        const bool input_is_drained = window_.input().empty();
        gui_.begin_frame(input, window_.content_scale() * ui_.text_scale);
        const Rect area = draw_controls(ui_, input);
        if (input_is_drained) use_dropped_files(area, input);
        const size_t messages_before = session.messages.shown().size();
        const bool panel_is_up = drawn_at_ > 0;  // The first picture may take a while, so the panel comes before it.
        if (input_is_drained && panel_is_up) update_session(area);
        draw_viewport_and_tools(ui_, area);
        gui_.end_frame(input_is_drained);
        if (!input_is_drained) return;

        if (panel_is_up) window_.set_title(title());
        drawn_at_ = clock_.seconds();
        pending_frames_ = std::max(pending_frames_ - 1, 0);
        if (session.messages.shown().size() != messages_before) pending_frames_ = frames_after_change;
    }

    /// A drop moves the mouse to its place first.
    void use_dropped_files(const Rect& area, const Input& input) {
        const std::vector<Path> files = window_.take_dropped_files();
        if (files.empty()) return;
        const vec2 place = input.mouse.value_or(vec2(-1)) - area.corner;
        const bool is_on_picture = place == glm::clamp(place, vec2(0), area.size);
        ui_.files.drop(files, is_on_picture ? std::optional<dvec2>(place) : std::nullopt);
    }

    std::string title() const {
        const Document& document = ui_.session.document;
        return to_utf8(document.opened().file.filename()) + (document.has_unsaved_edits() ? "*" : "") + " - Gnomon";
    }

    void update_session(const Rect& area) {
        const ivec2 size = glm::max(ivec2(glm::round(area.size * window_.pixels_per_unit())), 1);
        const bool was_active = ui_.session.active();
        ui_.session.update(size, ui_.dragging, clock_.seconds());
        if (was_active != ui_.session.active())
            pending_frames_ = frames_after_change;  // The controls were laid out before it changed.
    }

    Window window_;
    UiState ui_;
    Gui gui_{window_};
    bool logs_idle_ = std::getenv("GNOMON_LOG_IDLE") != nullptr;
    bool idle_is_reported_ = false;
    Stopwatch clock_;
    double last_event_at_ = 0;
    double files_polled_at_ = 0;
    double drawn_at_ = 0;
    int pending_frames_ = frames_after_change;
};

}  // namespace
}  // namespace viewer

int run_viewer(const ViewerOptions& options) {
    const std::optional<Path> shaders = viewer::shader_folder(options);
    const OpenScene first = open_scene(options.scene.empty() ? default_scene() : options.scene, options.overrides);
    viewer::MainLoop(options, first, camera_named(first, options.camera), shaders).run();
    return 0;
}

}  // namespace gnomon
