// Moves, turns and scales the elements of a scene. The keys of a path go along, so an animation keeps its shape.
#pragma once

#include <glm/gtc/quaternion.hpp>

#include "settings/description.h"

namespace gnomon::viewer {

/// In world space.
struct Movement {
    dvec3 pivot{0};  // Stays in place under the turn and the scaling.
    dvec3 offset{0};
    glm::dquat turn = glm::identity<glm::dquat>();
    dvec3 factors{1};  // Along the model's own axes.
};

/// `time` is the moment at which the model stands round the pivot.
ModelPlacement moved(ModelPlacement model, const Movement& movement, double time);

/// A light turns in place, and has no scale.
Light moved(Light light, const Movement& movement);

/// Takes only the offset.
Camera moved(Camera camera, const Movement& movement);

/// Turns a sun in azimuth and then in elevation, so that at `time` it shines along `direction`.
Light aimed(const Light& sun, const dvec3& direction, double time);

/// The camera with `view`'s settings, and its own path moved so that it passes through the view at `time`.
Camera moved_to_view(const Camera& camera, Camera view, double time);

/// A model's own axes at a moment, of unit length.
dmat3 model_axes(const ModelPlacement& model, double time);

/// The nearest multiple of `step`, with no stray digits at its end, so that saved numbers are short.
double round_to(double value, double step);

/// The largest power of ten that is no more than `value`.
double power_of_ten_below(double value);

}  // namespace gnomon::viewer
