#pragma once

#include "viewer/editing/editor.h"
#include "viewer/files/document.h"
#include "viewer/jobs/capture_job.h"
#include "viewer/jobs/output_tasks.h"
#include "viewer/jobs/tune_job.h"
#include "viewer/picture/draw_settings.h"
#include "viewer/picture/selection_outline.h"
#include "viewer/settings/technique_list.h"
#include "viewer/tour.h"

namespace gnomon::viewer {

/// The viewer's state and logic, without the window or the GUI. The panels read and change it.
class Session {
public:
    CallbackQueue callbacks;
    Messages messages;
    Document document;
    Viewport viewport;
    BakeJob bake;
    CaptureJob captures;
    TuneJob tuning;
    OutputJob output;
    Tools tools;
    TechniqueList techniques;

    Camera camera;         // Follows its path, if it has one, until the user moves it.
    double fly_speed = 1;  // Metres per second.
    Editor editor;
    SelectionOutline outline;
    Tour tour{document, camera, tools};
    bool playing = false;
    std::vector<Path> bundled;
    std::vector<Path> recent;

    /// Needs a current OpenGL context. Worker threads call `wake` when they have posted a result.
    Session(const OpenScene& first, const Camera& first_camera, const std::optional<Path>& shader_folder,
            const Path& cache_folder, Callback wake);

    /// Brings the picture, of `size` pixels, and the background work up to date. Errors become messages, except
    /// gl::ContextLost, which is thrown.
    void update(ivec2 size, bool dragging, double now);

    /// Switches to the technique in a .glsl file.
    void use_technique_file(const Path& file);

    /// Runs a command of the user's. What it throws becomes a message.
    void attempt(const Callback& command);

    void undo();
    void redo();
    void apply_hint(size_t index);
    void save_as(const Path& file);
    void leave_tour();

    /// After a number has changed a model's scale: see `scale_surroundings`.
    void follow_scale(const ModelPlacement& before, const ModelPlacement& after);

    OutputPlaces output_places(const Path& folder) const { return {folder, cache_folder_, shader_folder_}; }

    /// A sentence about a capture or an output that quitting would lose.
    std::optional<std::string> unfinished_work() const;
    void drop_unfinished_work();

    /// Starts a reload of the scene, the shaders or a technique if their files have changed. Returns whether it did.
    bool watch_files();

    /// Whether `update` should run every frame.
    bool animating() const;

    /// Whether background work is under way, so that `update` should run now and then.
    bool active() const;

    SceneDescription& description() { return document.description(); }

    /// Detaches the view from its camera's path, so that the user can move it. The scene's camera keeps the path.
    Camera& detach_camera();

    void use_camera(const Camera& chosen);
    void frame_scene();
    void capture();

    /// Keeps the cascades, or the pages' levels of detail, as the present camera has them, and moves the view outside.
    void freeze_shadows(bool frozen);
    bool shadows_are_frozen() const { return frozen_camera_.has_value(); }

    /// The length of the animation loop in seconds; 0 if nothing moves.
    double period() const;

private:
    void on_opened(bool reloaded);
    void remember_scene();
    void suit_fly_speed();
    void follow_chosen_camera();
    void use_latest_technique();
    void update_outline(ivec2 size);
    std::optional<TechniqueRef> read_technique_file(const Path& file);
    void advance_time(double now);
    void update_picture_and_jobs(ivec2 size, bool dragging, double now);
    void draw_or_fall_back(ivec2 size, bool continuous, double now);
    Frame frame(ivec2 size) const;

    Path cache_folder_;
    std::optional<Path> shader_folder_;
    FileWatch shader_watch_;
    std::optional<DrawSettings> working_settings_;  // The last with which this scene was drawn at full resolution.
    std::optional<std::string> reported_failure_;   // So that a failure is not reported again in every frame.
    Camera chosen_camera_;                          // As the scene had it when the view went there.
    ElementId chosen_camera_id_ = no_element;
    std::optional<Camera> frozen_camera_;
    std::optional<double> played_at_;
    bool capture_wanted_ = false;
};

}  // namespace gnomon::viewer
