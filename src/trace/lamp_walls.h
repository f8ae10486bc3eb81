#pragma once

#include <optional>

#include "trace/ray_scene.h"

namespace gnomon {

/// The walls that cut a lamp's sphere. The part of it that sticks through one lights nothing behind it.
class LampWalls {
public:
    LampWalls() = default;
    /// `rays` must outlive it.
    LampWalls(const RayScene& rays, const vec3& centre, float radius);

    /// If such a wall lies between a point and the lamp's centre: a ray from the point that the wall stops.
    std::optional<Ray> stopped_ray(const vec3& position) const;

private:
    /// From the centre, past any bulb that is modelled inside the sphere.
    std::optional<float> distance_to_wall(const vec3& direction, float max_distance) const;

    const RayScene* rays_ = nullptr;
    vec3 centre_{0};
    float radius_ = 0;
    bool touches_wall_ = false;
};

}  // namespace gnomon
