// The editor's commands that add, copy, delete and rename.
#include "core/find_file.h"
#include "core/significant_digits.h"
#include "io/load_scene.h"
#include "scene/ground.h"
#include "scene/motion/motion.h"
#include "settings/scene_file.h"
#include "viewer/editing/editor.h"
#include "viewer/editing/floor_spot.h"
#include "viewer/editing/picking.h"
#include "viewer/recoverable.h"
#include "workflow/first_picture/framing.h"
#include "workflow/first_picture/shape.h"

namespace gnomon::viewer {
namespace {

const std::string addition_topic = "add";
constexpr double gap_between_models = 1.2;  // In widths, from one's middle to the next's.

dvec3 rounded_point(dvec3 point, double precision) {
    for (int axis = 0; axis < 3; ++axis) point[axis] = round_to(point[axis], power_of_ten_below(precision));
    return point;
}

/// The middle of the bottom of a box, once the model has placed it.
dvec3 foot_of(const std::array<dvec3, 8>& corners, const ModelPlacement& model) {
    dvec3 low(infinity);
    dvec3 high(-infinity);
    for (const dvec3& corner : corners) {
        const dvec3 placed = world_from_model(model, 0) * dvec4(corner, 1);
        low = glm::min(low, placed);
        high = glm::max(high, placed);
    }
    return {(low.x + high.x) / 2, low.y, (low.z + high.z) / 2};
}

void stand_on(ModelPlacement& model, const std::array<dvec3, 8>& corners, const dvec3& point) {
    constexpr double precision = 1e-5;  // Of its size. It still touches the floor once it is scaled from centimetres.
    const double size = glm::length(model.scale * (corners.back() - corners.front()));
    model.position = rounded_point(model.position + point - foot_of(corners, model), precision * size);
}

ModelPlacement with_hint(const ModelPlacement& model, const Hint& hint) {
    SceneDescription alone{.models = {model}};
    apply_override(alone, hint.assignment);
    return alone.models.front();
}

/// The horizontal axis that points most nearly to the right of the picture.
dvec3 axis_to_the_right(const ScreenView& screen) {
    const dvec3& right = screen.viewpoint.right;
    return std::abs(right.x) >= std::abs(right.z) ? dvec3(right.x < 0 ? -1 : 1, 0, 0)
                                                  : dvec3(0, 0, right.z < 0 ? -1 : 1);
}

}  // namespace

template <typename Element>
void Editor::add_selected(const List<Element>& list, Element element) {
    document_.end_step();
    select(document_.add(list, std::move(element)));
    document_.end_step();
}

/// The surface seen at a place, and its normal. Where there is none, a point as far away as the camera's target.
Line Editor::spot_at(dvec2 place) const {
    const ScreenView screen = view();
    if (const auto surface = pick_surface(*document_.edited().scene, time(), screen.ray_through(place)))
        return {surface->position, surface->normal};
    return {screen.point_at(place, glm::distance(camera_.position, camera_.target)), {0, 1, 0}};
}

void Editor::add_models(std::vector<Path> files, std::optional<dvec2> place) {
    if (!files.empty()) additions_.push_back({std::move(files), place});
}

void Editor::cancel_additions() {
    reader_.cancel();
    additions_.clear();
}

void Editor::read_next_addition() {
    const auto task = [this, addition = additions_.front(), into = document_.edited().scene,
                       screen = view()](const TaskContext& context) {
        std::vector<ReadModel> models;
        for (const Path& file : addition.files) {
            Warnings warnings;
            const auto error = recoverable_error_in([&] {
                const ModelPlacement model{.name = to_utf8(file.stem()), .file = absolute_path(file)};
                const auto scene = load_scene({&model, 1}, warnings);
                const SceneRays rays(*scene);
                models.push_back({scene, hints_for(*scene, rays.meshes(), shape_of(rays, scene->bounds))});
            });
            context.post([this, warnings, error, file] {
                messages_.warn(warnings);
                if (error) messages_.error(to_utf8(file), *error);
            });
        }
        const dvec2 place = addition.place.value_or(screen.size * dvec2(0.5, 0.65));
        const auto floor = models.empty() ? std::nullopt
                                          : floor_spot(SceneRays(*into), into->origin, screen, place,
                                                       models.front().scene->bounds.size());
        context.post([this, models, place = addition.place, floor] {
            additions_.pop_front();
            place_models(models, place, floor);
        });
    };
    reader_.start(task, [this](const std::string& message) {
        additions_.pop_front();
        messages_.error(addition_topic, message);
    });
}

/// On the first ground, at the side of all else. None if the scene has no ground, or nothing else.
std::optional<dvec3> Editor::spot_beside_models(const dvec3& along) const {
    const Scene& scene = *document_.edited().scene;
    const auto ground = std::ranges::find(scene.models, true, &ModelPlacement::ground);
    if (ground == scene.models.end() || scene.models.size() == 1) return {};
    const Bounds box = subject_of(scene);
    const dvec3 side = scene.origin + dvec3(box.centre()) + along * dvec3(box.size()) / 2.0;
    return dvec3(side.x, ground->position.y, side.z);
}

void Editor::place_models(const std::vector<ReadModel>& models, std::optional<dvec2> place,
                          const std::optional<dvec3>& floor) {
    const dvec3 along = axis_to_the_right(view());
    const std::optional<dvec3> beside = place ? std::nullopt : spot_beside_models(along);
    dvec3 point = beside ? *beside : floor ? *floor : spot_at(place.value_or(picture_size / 2.0)).origin;
    document_.end_step();
    for (const ReadModel& read : models) {
        const Scene& scene = *read.scene;
        const dvec3 half_step = along * dvec3(scene.bounds.size()) * (gap_between_models / 2);
        if (beside || &read != models.data()) point += half_step;
        std::array<dvec3, 8> corners = corners_of(scene.bounds);
        for (dvec3& corner : corners) corner += scene.origin;

        ModelPlacement model = scene.models.front();
        stand_on(model, corners, point);
        point += half_step;
        // As on opening a scene, the file's lights and cameras become elements of their own.
        model.lights = scene.lights.empty();
        model.cameras = scene.cameras.empty();
        const auto adopt = [&](const auto& list, auto elements) {
            for (auto& element : elements) {
                if (element.name.empty()) element.name = list.kind;
                element = moved(element, {.offset = model.position});
            }
            document_.add_all(list, std::move(elements));
        };
        adopt(light_list, scene.lights);
        adopt(camera_list, scene.cameras);
        document_.reuse_models_of(scene);
        select(document_.add(model_list, model));
        for (const Hint& hint : read.hints) hints.push_back({hint, selection_, corners});
        messages_.clear(to_utf8(model.file));
        messages_.note(addition_topic, "Added " + to_utf8(model.file.filename()));
    }
    document_.end_step();
}

void Editor::take_hints_of_opened() {
    const Scene& scene = *document_.opened().scene;
    hints.clear();
    for (const Hint& hint : document_.opened().hints) {
        if (hint.action.empty()) continue;
        std::array<dvec3, 8> corners = corners_of(model_bounds(scene, 0));
        const dmat4 model_from_world = glm::inverse(world_from_model(scene.models.front(), 0));
        for (dvec3& corner : corners) corner = model_from_world * dvec4(corner + scene.origin, 1);
        hints.push_back({hint, document_.ids().models.front(), corners});
    }
}

std::vector<size_t> Editor::open_hints() const {
    const ModelPlacement plain;
    std::vector<size_t> open;
    for (size_t index = 0; index < hints.size(); ++index) {
        const ModelPlacement* model = document_.find(model_list, hints[index].model);
        if (model == nullptr) continue;
        const bool turns = with_hint(plain, hints[index].hint).rotation != plain.rotation;
        if (turns ? model->rotation == plain.rotation : model->scale == plain.scale) open.push_back(index);
    }
    return open;
}

void Editor::apply_hint(size_t index) {
    const ModelHint& used = hints.at(index);
    ModelPlacement* model = document_.find(model_list, used.model);
    if (model == nullptr) return;
    ModelPlacement mended = with_hint(*model, used.hint);
    stand_on(mended, used.corners, foot_of(used.corners, *model));
    document_.end_step();
    *model = mended;
    document_.end_step();
}

void Editor::add_light(LightType type) {
    // As bright on screen as the default sun is at the default exposure.
    const double irradiance = Light{}.intensity * std::exp2(-document_.description().render.exposure);
    if (type == LightType::directional) {
        return add_selected(
            light_list,
            Light{.name = "sun", .intensity = to_significant_digits(irradiance, 2), .bake = LightBake::automatic});
    }
    const Line spot = spot_at(picture_size / 2.0);
    const double height = to_significant_digits(0.2 * picture_size.y * view().metres_per_unit(spot.origin), 1);
    Light lamp{.name = type == LightType::spot ? "spot" : "lamp",
               .type = type,
               .position = rounded_point(spot.at(height), height / 100),
               .intensity = to_significant_digits(irradiance * height * height, 2),
               .size = to_significant_digits(height / 40, 1),
               .range = to_significant_digits(4 * height, 2)};
    if (type == LightType::spot) {
        lamp.direction = rounded_point(-spot.direction, 0.01);
        lamp.inner_angle = 30;
    }
    add_selected(light_list, lamp);
}

void Editor::add_ground() {
    const OpenScene& open = document_.edited();
    ModelPlacement ground =
        ground_under(subject_of(*open.scene), open.scene->origin, open.description.bake.texels_per_metre);
    ground.position = rounded_point(ground.position, 1e-5 * ground.scale.x);
    ground.scale = dvec3(to_significant_digits(ground.scale.x, 2));
    ground.texel_scale = to_significant_digits(ground.texel_scale, 2);
    add_selected(model_list, ground);
}

Camera Editor::view_as_camera(const std::string& name) const {
    constexpr double precision = 1e-4;  // Of the distance to the target: far less than a pixel.
    Camera camera = camera_at(camera_, time());
    const double distance = glm::distance(camera.position, camera.target);
    if (distance == 0) fail("the camera is at its target, so this view cannot be kept");
    camera.name = name;
    camera.position = rounded_point(camera.position, precision * distance);
    camera.target = rounded_point(camera.target, precision * distance);
    return camera;
}

const Camera& Editor::keep_view() {
    add_selected(camera_list, view_as_camera("view"));
    const Camera& kept = document_.description().cameras.back();
    messages_.note(addition_topic, fmt::format("Kept this view as the camera \"{}\"", kept.name));
    return kept;
}

const Camera& Editor::set_selected_camera_to_view() {
    Camera* camera = document_.find(camera_list, selection_);
    if (camera == nullptr) fail("no camera is selected");
    document_.end_step();
    *camera = moved_to_view(*camera, view_as_camera(camera->name), time());
    document_.end_step();
    return *camera;
}

/// The copy stands beside the original, where it can be seen.
void Editor::duplicate_selection() {
    const ScreenView screen = view();
    const dvec3 along = axis_to_the_right(screen);
    if (const ModelPlacement* model = document_.find(model_list, selection_)) {
        const std::optional<size_t> index = index_of(document_.loaded_model_ids(), selection_);
        const Bounds box = index ? model_bounds(*document_.edited().scene, *index) : Bounds();
        const double width = box.empty() ? 0 : std::abs(glm::dot(dvec3(box.size()), along));
        const double step = width > 0 ? to_significant_digits(gap_between_models * width, 2) : 0;
        add_selected(model_list, moved(*model, {.offset = along * step}, time()));
    } else if (const Light* light = document_.find(light_list, selection_)) {
        const double step = gizmo_size * screen.metres_per_unit(light->position);
        add_selected(light_list, moved(*light, {.offset = along * (step > 0 ? to_significant_digits(step, 1) : 0)}));
    } else if (const Camera* camera = document_.find(camera_list, selection_)) {
        add_selected(camera_list, *camera);
    } else {
        fail("nothing is selected: click a model or a light first");
    }
}

void Editor::delete_selection() {
    if (!document_.has(selection_)) fail("nothing is selected: click a model or a light first");
    document_.end_step();
    document_.remove(selection_);
    document_.end_step();
    select(no_element);
}

void Editor::rename_selection(const std::string& name) {
    SceneDescription& description = document_.description();
    for_each_list([&]<typename Element>(const List<Element>& list) {
        Element* element = document_.find(list, selection_);
        if (element == nullptr || element->name == name) return;
        if (name.empty()) fail("a {} needs a name", list.kind);
        if (UnusedNames(description.*list.elements).take(name) != name)
            fail("another {} is called \"{}\"", list.kind, name);
        document_.end_step();
        if (list.kind == light_list.kind && description.capture.light == element->name)
            description.capture.light = name;
        element->name = name;
        document_.end_step();
    });
}

}  // namespace gnomon::viewer
