// Finds the static casters that a lamp's sphere nearly touches. Soft shadows shrink the sphere for the points behind
// them, so that a lamp close to a wall lights nothing behind it.
#pragma once

#include <unordered_map>

#include "render/lamps/lamp_list.h"

namespace gnomon {

class NearbyWalls {
public:
    /// Sets the direction and distance to the nearest caster, and the distance to the nearest on the lamp's side of
    /// that.
    void find(const GpuMeshes& statics, const LampEye& eye, glsl::LightUniforms& light);

private:
    /// From the lamp to the closest point of each triangle within `reach`, but for its own bulb's.
    std::vector<vec3> closest_points(const GpuMeshes& statics, const LampEye& eye, float reach);

    int static_version_ = 0;
    std::unordered_map<const Cluster*, std::vector<vec3>> triangles_;  // Of the clusters that a lamp has come near.
};

}  // namespace gnomon
