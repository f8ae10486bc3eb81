#pragma once

#include <deque>

#include "viewer/editing/gizmo.h"
#include "viewer/files/document.h"

namespace gnomon::viewer {

/// Where a light shows on screen. A sun has no place of its own, so it stands in a corner of the picture.
struct LightMarker {
    ElementId id = no_element;
    Light light;     // At the present time.
    dvec3 point{0};  // World space.
};

/// A guess that an added model has another axis up or another unit, and what is needed to mend that.
struct ModelHint {
    Hint hint;
    ElementId model = no_element;
    std::array<dvec3, 8> corners{};  // Of its box, in the file's own space.
};

/// The selection, and the commands that compose a scene. It needs neither a window nor OpenGL. A command is one step of
/// undo, and throws Error if it cannot be done.
class Editor {
public:
    GizmoMode mode = GizmoMode::move;
    bool snaps = false;
    SnapSteps snap_steps;
    dvec2 picture_size{1};   // In window units, as all places are.
    double gizmo_size = 90;  // The length of an arrow.
    std::vector<ModelHint> hints;
    std::string part;  // Of the selected model; empty for all of it.

    /// `camera` is the view's.
    Editor(Document& document, const Camera& camera, CallbackQueue& callbacks, Messages& messages);

    /// Reads the next of the models that are to be added, and forgets what has left the scene.
    void update();
    bool is_adding_models() const { return !additions_.empty(); }

    /// How much wider than the camera's the view is, so that a picture of this size holds all of the capture.
    double overscan(dvec2 size) const;

    ScreenView view() const;
    std::vector<LightMarker> light_markers() const;

    ElementId selection() const { return selection_; }
    void select(ElementId id) {
        selection_ = id;
        part.clear();
    }

    /// Selects what is at a place. Further clicks on the selected model select the part there by each of its names.
    void click(dvec2 place, bool lights);

    /// The model at a place, or with `lights` the marker there.
    ElementId element_at(dvec2 place, bool lights) const;

    /// In `mode`, or in the nearest mode that the selection has: a sun only turns, and a point light only moves.
    std::optional<Gizmo> gizmo() const;

    /// Returns whether the gizmo has a handle there.
    bool begin_drag(dvec2 place);
    void drag_to(dvec2 place, bool snapped);
    void end_drag();
    void cancel_drag();
    const GizmoHandle* dragged_handle() const { return drag_ ? &drag_->handle : nullptr; }

    /// The way that the sun shines at the present time, if there is one.
    std::optional<dvec3> sun_direction() const;

    /// Its path turns along. Like a drag, this ends no step of undo.
    void aim_sun(const dvec3& direction);

    /// Once they are read, they stand side by side on the floor nearest to `place`, with their own lights and cameras.
    /// Without a place, they stand beside the other models if there is a ground, and else on the floor in view.
    void add_models(std::vector<Path> files, std::optional<dvec2> place);
    void cancel_additions();

    /// Replaces `hints` with those of the document's bare model.
    void take_hints_of_opened();

    /// The indices of those whose model has not been turned or scaled since. Undo opens a hint again.
    std::vector<size_t> open_hints() const;
    void apply_hint(size_t index);

    /// A lamp hangs over what is in the middle of the picture.
    void add_light(LightType type);
    void add_ground();

    /// Both return the camera as it was stored.
    const Camera& keep_view();
    const Camera& set_selected_camera_to_view();

    void duplicate_selection();
    void delete_selection();
    void rename_selection(const std::string& name);

private:
    struct Drag {
        Gizmo gizmo;
        GizmoHandle handle;
        dvec2 from{0};
        ElementId id = no_element;
        std::variant<ModelPlacement, Light> original;
    };

    struct Addition {
        std::vector<Path> files;
        std::optional<dvec2> place;
    };

    struct ReadModel {
        std::shared_ptr<const Scene> scene;  // Of that model alone, unmoved.
        std::vector<Hint> hints;
    };

    void read_next_addition();
    void place_models(const std::vector<ReadModel>& models, std::optional<dvec2> place,
                      const std::optional<dvec3>& floor);
    std::optional<dvec3> spot_beside_models(const dvec3& along) const;
    void move_dragged(const std::optional<Movement>& movement);
    Line spot_at(dvec2 place) const;
    dvec3 pivot_of(const ModelPlacement& model, ElementId id) const;
    Camera view_as_camera(const std::string& name) const;
    double time() const { return document_.edited().description.capture.time; }

    template <typename Element>
    void add_selected(const List<Element>& list, Element element);

    Document& document_;
    const Camera& camera_;
    Messages& messages_;
    ElementId selection_ = no_element;
    std::optional<Drag> drag_;
    std::deque<Addition> additions_;
    Worker reader_;
};

}  // namespace gnomon::viewer
