#include "viewer/session.h"

#include <algorithm>

#include "gl/device.h"
#include "scene/lights.h"
#include "scene/motion.h"
#include "settings/technique_file.h"
#include "viewer/camera_control.h"
#include "viewer/recent_scenes.h"
#include "viewer/recoverable.h"
#include "workflow/bake_input.h"
#include "workflow/bundled_scenes.h"
#include "workflow/first_picture/framing.h"

namespace gnomon::viewer {
namespace {

const std::string picture_topic = "picture";

double last_time(const std::vector<PathKey>& path) {
    return path.empty() ? 0 : path.back().time;
}

}  // namespace

Session::Session(const OpenScene& first, const Camera& first_camera, const std::optional<Path>& shader_folder,
                 const Path& cache_folder, Callback wake)
    : callbacks(std::move(wake)),
      document(first, callbacks, messages),
      viewport(shader_folder, callbacks, messages),
      bake(callbacks, messages, cache_folder),
      captures(callbacks, messages),
      tuning(messages),
      recent_list_(cache_folder / "recent-scenes.txt") {
    messages.warn(gl::device_warnings());
    bundled = bundled_scenes();
    if (shader_folder) shader_watch_ = FileWatch({*shader_folder});
    document.on_opened = [this](bool reloaded) { on_opened(reloaded); };
    on_opened(false);
    use_camera(first_camera);
}

void Session::on_opened(bool reloaded) {
    tuning.reset();
    techniques.add(description().shadow.technique);
    const std::vector<Camera>& cameras = description().cameras;
    if (reloaded) {
        const auto same = std::ranges::find(cameras, chosen_camera_.name, &Camera::name);
        if (same != cameras.end() && *same != chosen_camera_) use_camera(*same);
        return;
    }
    use_camera(cameras.front());
    working_settings_.reset();
    playing = false;
    constexpr double seconds_to_cross = 6;  // To fly across the scene, or the shadow distance if shorter.
    fly_speed = std::min<double>(description().shadow.max_distance, document.edited().scene->bounds.diagonal()) /
                seconds_to_cross;
    remember_scene();
}

void Session::open_file(const Path& file) {
    if (!names_technique_file(to_utf8(file))) return document.open(file);
    if (const auto technique = read_technique_file(file))
        description().shadow = with_technique(description().shadow, *technique);
}

/// Wherever an older version is in use, the new one takes its place. If that does not compile, the frame falls back.
std::optional<TechniqueRef> Session::read_technique_file(const Path& file) {
    try {
        const TechniqueRef technique = techniques.read(file);
        ShadowSettings& shadow = description().shadow;
        if (is_same_source(*shadow.technique, *technique)) shadow = with_technique(shadow, technique);
        if (is_same_source(*tools.other_technique, *technique)) tools.other_technique = technique;
        reported_failure_.reset();
        messages.clear(picture_topic);
        messages.note("technique", "Read " + menu_name(*technique));
        return technique;
    } catch (const Error& error) {
        messages.error("technique", error.what());
        return {};
    }
}

void Session::remember_scene() {
    try {
        add_recent_scene(recent_list_, document.opened().file);
        recent = recent_scenes(recent_list_);
    } catch (const Error& error) {
        messages.warn({error.what()});
    }
}

void Session::update(ivec2 size, bool dragging, double now) {
    const auto error = recoverable_error_in([&] {
        update_picture_and_jobs(size, dragging, now);
        gl::check_errors("the window");  // The context can also be lost while only the GUI is drawn.
    });
    if (!error) return;
    messages.error("update", *error);
    tools.inspector = tools.maps = false;  // They draw too, and would fail again in every frame.
}

void Session::update_picture_and_jobs(ivec2 size, bool dragging, double now) {
    advance_time(now);
    document.apply_edits();
    if (capture_wanted_) capture();
    // Background work waits for the first picture, so that it appears sooner.
    const bool is_first_picture = !viewport.frame().scene;
    if (!is_first_picture)
        bake.update(bake_input_of(captures.waiting() != nullptr ? *captures.waiting() : document.edited()), now);

    draw_or_fall_back(size, dragging || playing, now);

    if (is_first_picture) return;
    if (captures.waiting() != nullptr) {
        captures.update(bake, viewport.renderer(), Viewport::offscreen_slot);
    } else if (const auto tuned =
                   tuning.update(document.edited(), camera, bake, viewport.renderer(), Viewport::offscreen_slot)) {
        description().shadow = *tuned;
    }
    if (!tuning.active()) viewport.renderer().release(Viewport::offscreen_slot);
}

void Session::draw_or_fall_back(ivec2 size, bool continuous, double now) {
    const auto draw = [&] {
        viewport.update(frame(size), tools, continuous, now);
        return viewport.failure();
    };
    const DrawSettings wanted = DrawSettings::of(description(), tools);
    const std::optional<std::string> failure = draw();
    if (!failure) {
        if (viewport.is_reduced() || working_settings_ == wanted) return;
        working_settings_ = wanted;
        reported_failure_.reset();
        return messages.clear(picture_topic);
    }
    if (working_settings_ && working_settings_ != wanted) {
        working_settings_->restore(description(), tools);
        if (!draw()) return messages.error(picture_topic, *failure + ". Went back to the last settings that worked.");
    }
    // Nothing is known to work now, perhaps because the window has grown. The user's next edits stay as they are.
    working_settings_.reset();
    if (failure != std::exchange(reported_failure_, failure)) messages.error(picture_topic, *failure);
}

void Session::capture() {
    document.apply_edits();
    capture_wanted_ = document.loading();  // `update` retries once the meshes match the description.
    if (capture_wanted_) return;
    OpenScene shot = document.edited();
    shot.description = seen_from(shot.description, camera);
    captures.request(std::move(shot));
}

Frame Session::frame(ivec2 size) const {
    const OpenScene& open = document.edited();
    SceneDescription sized = open.description;
    sized.capture.size = size;
    Frame result = frame_of(sized, open.scene, open.sky, camera);
    if (frozen_camera_) result.cascade_viewpoint = viewpoint_of(*frozen_camera_, *open.scene, size);
    bake.apply_to(result, bake_input_of(open));
    return result;
}

void Session::advance_time(double now) {
    playing = playing && period() > 0 && !tuning.active();  // Tuning needs a finished bake of one moment.
    double& time = description().capture.time;
    if (playing && played_at_) time = std::fmod(time + now - *played_at_, period());
    played_at_ = playing ? std::optional(now) : std::nullopt;
}

double Session::period() const {
    const OpenScene& open = document.edited();
    double longest = std::max(open.scene->period, last_time(camera.path));
    for (const Light& light : open.description.lights) longest = std::max(longest, last_time(light.path));
    return longest;
}

bool Session::watch_files() {
    const bool was_loading = document.loading();
    document.reload_if_files_changed();
    const bool shaders_changed = shader_watch_.poll();
    if (shaders_changed) viewport.reload_shaders();
    const std::vector<Path> saved_techniques = techniques.changed_files();
    for (const Path& file : saved_techniques) read_technique_file(file);
    return shaders_changed || !saved_techniques.empty() || document.loading() != was_loading;
}

bool Session::animating() const {
    return playing || (tuning.active() && !tuning.waits_for_bake()) || (tools.pass_times && tools.redraw_always);
}

bool Session::active() const {
    return capture_wanted_ || document.loading() || bake.active() || viewport.active() || tuning.active() ||
           captures.waiting() != nullptr;
}

Camera& Session::detach_camera() {
    camera = camera_at(camera, description().capture.time);
    return camera;
}

Light* Session::detach_sun() {
    std::vector<Light>& lights = description().lights;
    const Light* sun = find_sun(lights);
    if (sun == nullptr) return nullptr;
    Light& editable = lights[sun - lights.data()];
    editable = lights_at({editable}, description().capture.time).front();
    return &editable;
}

void Session::use_camera(const Camera& chosen) {
    camera = chosen_camera_ = chosen;
    frozen_camera_.reset();
}

void Session::frame_scene() {
    camera = framing(detach_camera(), *document.edited().scene, glm::max(viewport.frame().size, 1));
}

void Session::freeze_shadows(bool frozen) {
    if (frozen && !frozen_camera_) {
        frozen_camera_ = detach_camera();
        camera = observer_camera(camera, viewport.shadow_reach());
    } else if (!frozen && frozen_camera_) {
        camera = *frozen_camera_;
        frozen_camera_.reset();
    }
}

}  // namespace gnomon::viewer
