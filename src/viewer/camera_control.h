// Camera and sun controls. Angles are in degrees. As for the mouse, x points right and y points down.
#pragma once

#include "settings/description.h"

namespace gnomon::viewer {

/// Orbits the camera round its target. The scene appears to follow the mouse.
void orbit(Camera& camera, dvec2 angles);

/// Turns the camera without moving it.
void look(Camera& camera, dvec2 angles);

/// Slides the camera so that its target moves over the picture by `offset`, in picture heights.
void pan(Camera& camera, dvec2 offset);

/// Each step shortens the distance to the target, or the orthographic height, by a fixed ratio.
void zoom(Camera& camera, double steps);

/// `offset` is in metres: right, along the camera's up vector, and forwards.
void fly(Camera& camera, const dvec3& offset);

/// A camera behind, above and to the left of `camera` that shows its frustum out to `distance` metres.
Camera observer_camera(Camera camera, double distance);

/// The sun's azimuth (x: clockwise from -Z, seen from above) and elevation (y), and the inverse.
dvec2 sun_angles(const dvec3& light_direction);
dvec3 light_direction(dvec2 sun_angles);

}  // namespace gnomon::viewer
