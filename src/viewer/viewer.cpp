#include "viewer/viewer.h"

#include "viewer/panels/panels.h"
#include "viewer/platform/gui.h"
#include "workflow/bundled_scenes.h"

namespace gnomon {
namespace viewer {
namespace {

constexpr double tick_seconds = 0.2;      // Between looks at the files.
constexpr double progress_seconds = 0.5;  // Between frames that only show how the background work is doing.

std::optional<Path> shader_folder(const ViewerOptions& options) {
    if (options.shader_folder) {
        if (std::filesystem::is_directory(*options.shader_folder)) return options.shader_folder;
        fail("{}: not a folder of shaders", to_utf8(*options.shader_folder));
    }
    const Path checkout = assets_folder().parent_path();
    if (std::filesystem::exists(checkout / "CMakeLists.txt")) return checkout / "shaders";
    return {};
}

class MainLoop {
public:
    MainLoop(const ViewerOptions& options, const OpenScene& first, const Camera& camera,
             const std::optional<Path>& shaders)
        : window_(options.window_size), desk_{.session = {first, camera, shaders, Window::wake}} {}

    void run() {
        while (!window_.closing() && !desk_.quit) {
            if (!wait_for_cause()) continue;
            if (window_.minimised()) {
                desk_.session.playing = false;
                frames_owed_ = 0;
            } else {
                draw_frame();
            }
        }
    }

private:
    /// Sleeps for at most one tick. Returns whether there is reason for a frame.
    bool wait_for_cause() {
        Session& session = desk_.session;
        const bool hurried = frames_owed_ > 0 || !window_.input().empty() || session.animating() || desk_.flying;
        const bool touched = window_.wait_for_events(hurried && !window_.minimised() ? 0 : tick_seconds);
        bool news = session.mailbox.deliver();
        if (touched) touched_at_ = clock_.seconds();
        if (clock_.seconds() >= watched_at_ + tick_seconds) {
            watched_at_ = clock_.seconds();
            news |= session.watch_files();
        }
        if (news) frames_owed_ = std::max(frames_owed_, 1);
        if (touched) frames_owed_ = 3;  // ImGui takes that many to lay out a new window.
        const bool tooltip_is_due = clock_.seconds() < touched_at_ + 1;
        const bool progress_is_due = clock_.seconds() >= drawn_at_ + progress_seconds &&
                                     (session.active() || session.messages.any_will_expire());
        return hurried || frames_owed_ > 0 || tooltip_is_due || progress_is_due || session.stage.is_about_to_change();
    }

    void draw_frame() {
        Session& session = desk_.session;
        const float scale = window_.content_scale() * desk_.text_scale;
        if (!gui_ || gui_->scale() != scale) gui_.emplace(window_, scale);
        for (const Path& file : window_.take_dropped_files()) session.document.open(file);

        const Input& input = window_.input().next_frame();
        const bool caught_up = window_.input().empty();
        gui_->begin_frame(input);
        const Area area = draw_controls(desk_, input);
        const size_t messages_before = session.messages.shown().size();
        const bool panel_is_up = drawn_at_ > 0;  // The first picture may take a while, so the panel comes before it.
        if (caught_up && panel_is_up) update_session(area);
        draw_picture_and_tools(desk_, area);
        gui_->end_frame(caught_up);
        if (!caught_up) return;

        if (panel_is_up) window_.set_title(to_utf8(session.document.opened().file.filename()) + " - Gnomon");
        drawn_at_ = clock_.seconds();
        frames_owed_ = std::max(frames_owed_ - 1, 0);
        if (session.messages.shown().size() != messages_before) frames_owed_ = 2;
    }

    void update_session(const Area& area) {
        const ivec2 size = glm::max(ivec2(glm::round(area.size * window_.pixels_per_unit())), 1);
        const bool was_active = desk_.session.active();
        try {
            desk_.session.update(size, desk_.dragging, clock_.seconds());
        } catch (const std::exception& error) {
            desk_.session.messages.error("update", error.what());
            desk_.session.tools.inspector = desk_.session.tools.maps = false;
        }
        if (was_active != desk_.session.active()) frames_owed_ = 2;  // The controls were laid out before it changed.
    }

    Window window_;
    Desk desk_;
    std::optional<Gui> gui_;
    Stopwatch clock_;
    double touched_at_ = 0;
    double watched_at_ = 0;
    double drawn_at_ = 0;
    int frames_owed_ = 2;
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
