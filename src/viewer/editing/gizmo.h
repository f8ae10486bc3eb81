// The geometry of the handles that move, turn and scale the selection. The panels only draw it.
#pragma once

#include <vector>

#include "viewer/editing/movement.h"
#include "viewer/editing/screen_view.h"

namespace gnomon::viewer {

enum class GizmoMode { move, turn, scale };

struct SnapSteps {
    double metres = 0.25;  // Of the world's grid.
    double degrees = 15;
    double factor = 0.1;
};

struct GizmoHandle {
    enum class Shape { arrow, square, ring, centre };

    Shape shape = Shape::arrow;
    int axis = 0;               // An arrow runs along it. A square or a ring lies across it.
    std::vector<dvec2> places;  // A line on screen; one place for the centre.

    bool is(const GizmoHandle& other) const { return shape == other.shape && axis == other.axis; }
};

struct Gizmo {
    GizmoMode mode = GizmoMode::move;
    dvec3 pivot{0};
    dvec3 position{0};  // The element's own, which is what snaps to the grid.
    dmat3 axes{1};
    ScreenView view;
    double size = 1;  // The length of an arrow, in window units.

    /// Without those that are seen too nearly end on to be dragged.
    std::vector<GizmoHandle> handles() const;

    std::optional<GizmoHandle> handle_at(dvec2 place) const;

    /// What dragging a handle from one place to another does. None while the mouse is past the horizon of its plane.
    std::optional<Movement> drag(const GizmoHandle& handle, dvec2 from, dvec2 to,
                                 const std::optional<SnapSteps>& snap) const;
};

}  // namespace gnomon::viewer
