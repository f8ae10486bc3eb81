#pragma once

#include "viewer/document.h"
#include "viewer/jobs/capture_job.h"
#include "viewer/jobs/tune_job.h"
#include "viewer/viewport.h"

namespace gnomon::viewer {

/// All that the viewer knows and does, without its window. The panels read and change it.
class Session {
public:
    CallbackQueue callbacks;
    Messages messages;
    Document document;
    Viewport viewport;
    BakeJob bake;
    CaptureJob captures;
    TuneJob tuning;
    Tools tools;

    Camera camera;         // Follows its path, if it has one, until the user moves it.
    double fly_speed = 1;  // Metres per second.
    bool playing = false;
    std::vector<Path> bundled;
    std::vector<Path> recent;

    /// Needs a current OpenGL context. `wake` is called from other threads when they have news.
    Session(const OpenScene& first, const Camera& first_camera, const std::optional<Path>& shader_folder,
            Callback wake);

    /// Brings the picture, of `size` pixels, and the background work up to date.
    void update(ivec2 size, bool dragging, double now);

    /// Starts a reload of the scene or the shaders if their files have changed. Returns whether it did.
    bool watch_files();

    /// Whether `update` should be called again at once, and whether it should now and then.
    bool animating() const;
    bool active() const;

    SceneDescription& description() { return document.description(); }

    /// The camera or the sun, taken off its path so that it can be moved. The sun is null if there is none.
    Camera& detach_camera();
    Light* detach_sun();

    void use_camera(const Camera& chosen);
    void frame_scene();
    void capture();

    /// Leaves the cascades where they are, and steps back to show them.
    void freeze_cascades(bool frozen);
    bool cascades_are_frozen() const { return frozen_camera_.has_value(); }

    /// Seconds after which all motion repeats; 0 where nothing moves.
    double period() const;

private:
    void on_opened(bool reloaded);
    void remember_scene();
    void advance_time(double now);
    Frame frame(ivec2 size) const;

    FileWatch shader_watch_;
    Camera chosen_camera_;  // As the scene file has it.
    std::optional<Camera> frozen_camera_;
    std::optional<double> played_at_;
    bool capture_wanted_ = false;
};

}  // namespace gnomon::viewer
