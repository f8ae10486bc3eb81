#pragma once

#include "scene/scene.h"
#include "viewer/editing/screen_view.h"

namespace gnomon::viewer {

struct PickedSurface {
    size_t model = 0;                // Index into Scene::models.
    dvec3 position{0};               // World space.
    dvec3 normal{0};                 // On the ray's side.
    std::vector<std::string> parts;  // What `part` can call it: its node's, its mesh's and its material's name.
};

/// The first surface that is drawn along a ray in world space. It needs nothing prepared, so it answers at once after
/// every edit.
std::optional<PickedSurface> pick_surface(const Scene& scene, double time, const Line& ray);

/// A model's box at time 0, in scene space.
Bounds model_bounds(const Scene& scene, size_t model);

}  // namespace gnomon::viewer
