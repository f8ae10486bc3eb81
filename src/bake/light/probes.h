// Light for dynamic objects: a grid of ambient cubes over everywhere that they go.
#pragma once

#include "bake/light/bounce.h"

namespace gnomon::bake {

struct SplitProbes {
    ProbeGrid steady;
    std::vector<AmbientCube> sun;  // For a white sun of unit intensity.
};

struct ProbeLighting {
    const BounceTracer& bounces;
    const SkyLight& sky;
    std::span<const Light> lights;  // The direct light of those whose `bake` is `all` is included.
};

SplitProbes bake_probes(const Surfaces& surfaces, const Bounds& motion, const ProbeLighting& lighting,
                        const BakeSettings& settings, const Stage& stage);

/// One light from all sides, for previews.
SplitProbes even_probes(const Bounds& bounds, const vec3& radiance);

}  // namespace gnomon::bake
