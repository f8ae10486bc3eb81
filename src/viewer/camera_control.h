// Ways to move a camera or the sun. Angles are in degrees; x is to the right and y is down, as the mouse moves.
#pragma once

#include "settings/description.h"

namespace gnomon::viewer {

/// Swings the camera round its target, as if the scene were dragged.
void orbit(Camera& camera, dvec2 angles);

/// Turns the camera where it stands.
void look(Camera& camera, dvec2 angles);

/// Slides the camera so that its target moves over the picture by `offset`, in picture heights.
void pan(Camera& camera, dvec2 offset);

/// Each step brings the target a fixed share closer.
void zoom(Camera& camera, double steps);

/// Moves by metres to the right, along the camera's up vector, and forwards.
void fly(Camera& camera, const dvec3& offset);

/// The camera, stepped back and up to watch what it saw as far as `distance`.
Camera observer_camera(Camera camera, double distance);

/// Where the sun stands: x is its bearing, clockwise from -Z seen from above, and y its elevation.
dvec2 sun_angles(const dvec3& light_direction);
dvec3 light_direction(dvec2 sun_angles);

}  // namespace gnomon::viewer
