#include "viewer/session.h"

#include <algorithm>

#include "gl/device.h"
#include "scene/motion/motion.h"
#include "viewer/camera_control.h"
#include "viewer/editing/scaling.h"
#include "viewer/files/recent_scenes.h"
#include "viewer/recoverable.h"
#include "workflow/bake_input.h"
#include "workflow/bundled_scenes.h"
#include "workflow/first_picture/framing.h"

namespace gnomon::viewer {
namespace {

const std::string picture_topic = "picture";
constexpr const char* recent_scenes_name = "recent-scenes.txt";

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
      output(callbacks, messages),
      editor(document, camera, callbacks, messages),
      outline(shader_folder),
      cache_folder_(cache_folder),
      shader_folder_(shader_folder) {
    messages.warn(gl::device_warnings());
    bundled = bundled_scenes();
    if (shader_folder) shader_watch_ = FileWatch({*shader_folder});
    document.on_opened = [this](bool reloaded) { on_opened(reloaded); };
    std::error_code unknown;
    tour.is_offered = !std::filesystem::exists(cache_folder / recent_scenes_name, unknown);  // It is the first start.
    on_opened(false);
    use_camera(first_camera);
}

void Session::on_opened(bool reloaded) {
    tuning.reset();
    techniques.add(description().shadow.technique);
    if (reloaded) return follow_chosen_camera();
    use_camera(description().cameras.front());
    working_settings_.reset();
    playing = false;
    suit_fly_speed();
    if (tour.step() != nullptr) return;
    editor.take_hints_of_opened();
    remember_scene();
}

void Session::leave_tour() {
    if (tour.step() == nullptr) return;
    tour.leave();
    use_camera(Camera(camera));
    tuning.reset();
    working_settings_.reset();
    suit_fly_speed();
}

void Session::follow_scale(const ModelPlacement& before, const ModelPlacement& after) {
    const std::optional<Scaling> scaling = scale_surroundings(description(), before, after);
    if (!scaling) return;
    use_camera(scaled(camera, *scaling));
    fly_speed *= scaling->factor;
}

void Session::suit_fly_speed() {
    constexpr double seconds_to_cross = 6;  // To fly across the scene, or the shadow distance if shorter.
    fly_speed = std::min<double>(description().shadow.max_distance, document.edited().scene->bounds.diagonal()) /
                seconds_to_cross;
}

/// When the camera that the view came from is changed, by an edit, undo or the file, the view goes there again.
void Session::follow_chosen_camera() {
    const Camera* stored = document.find(camera_list, chosen_camera_id_);
    if (stored == nullptr || *stored == chosen_camera_) return;
    camera.name = chosen_camera_.name = stored->name;
    if (*stored != chosen_camera_) use_camera(*stored);
}

void Session::attempt(const Callback& command) {
    const std::string topic = "command";
    messages.clear(topic);
    if (const auto error = recoverable_error_in(command)) messages.error(topic, *error);
}

void Session::undo() {
    document.undo();
    use_latest_technique();
    follow_chosen_camera();
}

void Session::redo() {
    document.redo();
    use_latest_technique();
    follow_chosen_camera();
}

/// The history may hold an older version of a technique's file.
void Session::use_latest_technique() {
    ShadowSettings& shadow = description().shadow;
    shadow = with_technique(shadow, techniques.add(shadow.technique));
}

void Session::apply_hint(size_t index) {
    if (!document.is_lone_model()) return editor.apply_hint(index);
    document.refit_lone_model(editor.hints.at(index).hint.assignment, [this] {
        use_camera(description().cameras.front());
        suit_fly_speed();
    });
}

void Session::save_as(const Path& file) {
    freeze_shadows(false);
    document.save_as(file, camera);
    use_camera(description().cameras.front());
    remember_scene();
}

std::optional<std::string> Session::unfinished_work() const {
    if (capture_wanted_ || captures.waiting() != nullptr) return "A capture is still waiting.";
    if (output.active() && !output.is_cancelled()) return fmt::format("The {} is still under way.", output.name());
    return {};
}

void Session::drop_unfinished_work() {
    if (std::exchange(capture_wanted_, false) || captures.waiting() != nullptr) captures.cancel();
    output.cancel();
}

void Session::use_technique_file(const Path& file) {
    if (const auto technique = read_technique_file(file)) document.use_technique(*technique);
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
        const Path list = cache_folder_ / recent_scenes_name;
        add_recent_scene(list, document.opened().file);
        recent = recent_scenes(list);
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
    tools.inspector = tools.maps = tools.scene = false;  // They draw too, and would fail again in every frame.
}

void Session::update_picture_and_jobs(ivec2 size, bool dragging, double now) {
    advance_time(now);
    follow_chosen_camera();
    editor.update();
    document.apply_edits();
    if (capture_wanted_) capture();
    // Background work waits for the first picture, so that it appears sooner.
    const bool is_first_picture = !viewport.frame().scene;
    if (!is_first_picture)
        bake.update(bake_input_of(captures.waiting() != nullptr ? *captures.waiting() : document.resolved()), now);

    draw_or_fall_back(size, dragging || playing, now);
    update_outline(size);

    if (is_first_picture) return;
    output.update(document, camera, bake);
    if (captures.waiting() != nullptr) {
        captures.update(bake, viewport.renderer(), Viewport::offscreen_slot);
    } else if (tuning.active()) {
        const auto tuned = tuning.update(document.resolved(), camera, at_truth_resolution(frame(size)), bake,
                                         viewport.renderer(), Viewport::offscreen_slot);
        if (tuned) description().shadow = *tuned;
    }
    if (!tuning.active()) viewport.renderer().release(Viewport::offscreen_slot);
}

void Session::update_outline(ivec2 size) {
    const ModelPlacement* model = document.find(model_list, editor.selection());
    const std::optional<size_t> index = index_of(document.loaded_model_ids(), editor.selection());
    if (model == nullptr || !index) return outline.clear();
    constexpr double widths_per_gizmo = 90;
    const double width = size.y / editor.picture_size.y * editor.gizmo_size / widths_per_gizmo;
    outline.update(viewport.frame(),
                   {*index, *model, size, std::clamp(static_cast<int>(std::lround(width)), 1, 4), editor.part});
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
        document.correct([&] { working_settings_->restore(description(), tools); });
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
    OpenScene shot = document.resolved();
    shot.description = seen_from(shot.description, camera);
    captures.request(std::move(shot));
}

Frame Session::frame(ivec2 size) const {
    OpenScene open = document.resolved();
    const ivec2 capture_size = std::exchange(open.description.capture.size, size);
    Frame result = frame_of(open.description, open.scene, open.sky, camera);
    if (editor.overscan(size) > 1 && !result.shadow.uses_pages())  // The capture's cascades, and not wider ones.
        result.cascade_viewpoint = viewpoint_of(camera_at(camera, result.time), *open.scene, capture_size);
    result.viewpoint.half_size *= editor.overscan(size);
    if (frozen_camera_)
        result.cascade_viewpoint.emplace(viewpoint_of(*frozen_camera_, *open.scene, size)).half_size *=
            editor.overscan(size);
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
    return capture_wanted_ || !document.is_loaded() || editor.is_adding_models() || output.active() || bake.active() ||
           viewport.active() || tuning.active() || captures.waiting() != nullptr;
}

Camera& Session::detach_camera() {
    camera = camera_at(camera, description().capture.time);
    return camera;
}

void Session::use_camera(const Camera& chosen) {
    const std::vector<Camera>& cameras = description().cameras;
    const auto stored = std::ranges::find(cameras, chosen.name, &Camera::name);
    chosen_camera_id_ = stored != cameras.end() ? document.ids().cameras[stored - cameras.begin()] : no_element;
    camera = chosen;
    chosen_camera_ = stored != cameras.end() ? *stored : chosen;
    frozen_camera_.reset();
}

void Session::frame_scene() {
    camera = framing(detach_camera(), *document.edited().scene, description().capture.size);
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
