// Light for dynamic models: a grid of ambient cubes over the bounds of their motion.
#pragma once

#include "bake/light/bounce.h"
#include "bake/light/local_light.h"

namespace gnomon::bake {

struct SplitProbes {
    ProbeGrid non_sun;
    std::vector<AmbientCube> sun;  // For a white sun of unit intensity.
};

struct ProbeLighting {
    const BounceTracer& bounces;
    const SkyLight& sky;
    const LocalLights& lights;  // The direct light of the emitters and the baked lamps is included.
};

SplitProbes bake_probes(const TexelGrid& grid, const Bounds& motion, const ProbeLighting& lighting,
                        const BakeSettings& settings, const ProgressScope& scope);

/// Probes with the same radiance from every direction, for previews.
SplitProbes uniform_probes(const Bounds& bounds, const vec3& radiance);

}  // namespace gnomon::bake
