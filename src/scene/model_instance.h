#pragma once

#include "scene/animation.h"

namespace gnomon {

/// One [[model]] of a scene: a file's content, where it stands and what it plays.
struct Actor {
    ModelPlacement placement;
    int index = 0;
    std::shared_ptr<const Model> model;
    int first_material = 0;  // Of the scene's.
    Playlist playlist;
    std::vector<Part> still_parts;
    std::vector<Part> moving_parts;
};

struct MovingParts {
    std::vector<Actor> actors;  // Those with moving parts.
};

Actor make_actor(const ModelPlacement& placement, int index, std::shared_ptr<const Model> model, int first_material);

/// In world space less `origin`.
std::vector<Mesh> meshes_at(const Actor& actor, std::span<const Part> parts, double time, const dvec3& origin);

/// Seconds; 0 if nothing moves.
double period_of(const Actor& actor);

/// Holds the moving parts at all times, in world space less `origin`.
Bounds motion_bounds_of(const Actor& actor, const dvec3& origin);

// The file's own, in world space. Those that move get a path.
std::vector<Light> lights_of(const Actor& actor);
std::vector<Camera> cameras_of(const Actor& actor, const dvec3& scene_middle, double scene_size);

}  // namespace gnomon
