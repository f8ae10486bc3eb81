// Selecting and dragging. editor_commands.cpp has the commands that change the lists.
#include "viewer/editing/editor.h"

#include "scene/light/lights.h"
#include "scene/motion/motion.h"
#include "viewer/editing/picking.h"

namespace gnomon::viewer {

Editor::Editor(Document& document, const Camera& camera, CallbackQueue& callbacks, Messages& messages)
    : document_(document), camera_(camera), messages_(messages), reader_(callbacks) {}

void Editor::update() {
    if (is_adding_models() && !reader_.busy() && !document_.loading()) read_next_addition();
    if (!document_.has(selection_)) select(no_element);
}

double Editor::overscan(dvec2 size) const {
    const dvec2 capture = document_.edited().description.capture.size;
    return std::max(capture.x * size.y / (capture.y * size.x), 1.0);
}

ScreenView Editor::view() const {
    const Scene& scene = *document_.edited().scene;
    ScreenView result{viewpoint_of(camera_at(camera_, time()), scene, glm::max(ivec2(picture_size), 1)), picture_size};
    result.viewpoint.eye += scene.origin;
    result.viewpoint.half_size *= overscan(picture_size);
    return result;
}

std::vector<LightMarker> Editor::light_markers() const {
    const ScreenView screen = view();
    const double depth = std::max(glm::distance(camera_.position, camera_.target), 2 * screen.viewpoint.near_plane);
    dvec2 next_sun(1.1 * gizmo_size);
    std::vector<LightMarker> markers;
    for (const Light& light : lights_at(document_.edited().description.lights, time())) {
        const bool is_sun = light.type == LightType::directional;
        markers.push_back({document_.ids().lights[markers.size()], light,
                           is_sun ? screen.point_at(next_sun, depth) : light.position});
        if (is_sun) next_sun.y += gizmo_size;
    }
    return markers;
}

ElementId Editor::element_at(dvec2 place, bool lights) const {
    const ScreenView screen = view();
    ElementId nearest = no_element;
    double least = 0.15 * gizmo_size;  // A little more than a marker's radius.
    for (const LightMarker& marker : lights ? light_markers() : std::vector<LightMarker>()) {
        const std::optional<dvec2> shown_at = screen.place_of(marker.point);
        if (!shown_at || glm::distance(*shown_at, place) >= least) continue;
        least = glm::distance(*shown_at, place);
        nearest = marker.id;
    }
    if (nearest != no_element) return nearest;
    const auto surface = pick_surface(*document_.edited().scene, time(), screen.ray_through(place));
    return surface ? document_.loaded_model_ids()[surface->model] : no_element;
}

void Editor::click(dvec2 place, bool lights) {
    const ElementId clicked = element_at(place, lights);
    if (clicked != selection_ || document_.find(model_list, clicked) == nullptr) return select(clicked);
    const auto surface = pick_surface(*document_.edited().scene, time(), view().ray_through(place));
    if (!surface) return;
    const auto found = std::ranges::find(surface->parts, part);
    const auto next = found == surface->parts.end() ? surface->parts.begin() : found + 1;
    part = next == surface->parts.end() ? "" : *next;
}

/// The model's origin, unless that lies far from its meshes, as in a piece of a level. Then it is the middle of its
/// foot.
dvec3 Editor::pivot_of(const ModelPlacement& model, ElementId id) const {
    const dmat4 placed = world_from_model(model, time());
    const std::optional<size_t> index = index_of(document_.loaded_model_ids(), id);
    if (!index) return placed[3];
    const Scene& scene = *document_.edited().scene;
    const Bounds box = model_bounds(scene, *index);
    const dmat4 loaded = world_from_model(scene.models[*index], 0);
    const vec3 origin = dvec3(loaded[3]) - scene.origin;
    if (box.empty() || glm::distance(origin, glm::clamp(origin, box.min, box.max)) <= box.diagonal() / 4)
        return placed[3];
    const dvec3 foot = scene.origin + dvec3(box.centre().x, box.min.y, box.centre().z);
    return placed * (glm::inverse(loaded) * dvec4(foot, 1));
}

std::optional<Gizmo> Editor::gizmo() const {
    Gizmo result{.mode = mode, .view = view(), .size = gizmo_size};
    if (const ModelPlacement* model = document_.find(model_list, selection_)) {
        result.position = world_from_model(*model, time())[3];
        result.pivot = pivot_of(*model, selection_);
        if (mode == GizmoMode::scale) result.axes = model_axes(*model, time());
        return result;
    }
    const std::optional<size_t> index = index_of(document_.ids().lights, selection_);
    if (!index) return {};
    const LightMarker marker = light_markers()[*index];
    const LightType type = marker.light.type;
    const bool turns = type == LightType::directional || (type == LightType::spot && mode == GizmoMode::turn);
    result.mode = turns ? GizmoMode::turn : GizmoMode::move;
    result.position = result.pivot = marker.point;
    return result;
}

bool Editor::begin_drag(dvec2 place) {
    const std::optional<Gizmo> shown = gizmo();
    if (!shown) return false;
    const std::optional<GizmoHandle> handle = shown->handle_at(place);
    if (!handle) return false;
    document_.end_step();
    Drag drag{*shown, *handle, place, selection_};
    if (const ModelPlacement* model = document_.find(model_list, selection_)) drag.original = *model;
    if (const Light* light = document_.find(light_list, selection_)) drag.original = *light;
    drag_ = std::move(drag);
    return true;
}

void Editor::drag_to(dvec2 place, bool snapped) {
    if (!drag_) return;
    if (place == drag_->from) return move_dragged({});  // A click on a handle must not snap the element.
    const auto snap = snapped ? std::optional(snap_steps) : std::nullopt;
    if (const auto movement = drag_->gizmo.drag(drag_->handle, drag_->from, place, snap)) move_dragged(movement);
}

/// Always from where it stood when the drag began, so that no rounding adds up.
void Editor::move_dragged(const std::optional<Movement>& movement) {
    if (!drag_) return;
    if (ModelPlacement* model = document_.find(model_list, drag_->id)) {
        const auto& original = std::get<ModelPlacement>(drag_->original);
        *model = movement ? moved(original, *movement, time()) : original;
    } else if (Light* light = document_.find(light_list, drag_->id)) {
        const auto& original = std::get<Light>(drag_->original);
        *light = movement ? moved(original, *movement) : original;
    }
}

void Editor::end_drag() {
    drag_.reset();
    document_.end_step();
}

void Editor::cancel_drag() {
    move_dragged({});
    drag_.reset();
}

std::optional<dvec3> Editor::sun_direction() const {
    const Light* sun = find_sun(document_.edited().description.lights);
    if (sun == nullptr) return {};
    return lights_at({*sun}, time()).front().direction;
}

void Editor::aim_sun(const dvec3& direction) {
    std::vector<Light>& lights = document_.description().lights;
    if (const Light* sun = find_sun(lights)) lights[sun - lights.data()] = aimed(*sun, direction, time());
}

}  // namespace gnomon::viewer
