// Reflection probes, traced from the finished lightmap. They serve imported lightmaps too.
#pragma once

#include "bake/bake.h"

namespace gnomon::bake {

inline constexpr double reflections_start = 0.97;  // On the progress bar.

struct SplitReflections {
    ReflectionProbes non_sun;
    std::vector<glm::u16vec3> sun;  // For a white sun of unit intensity. Empty if there is no sun.
};

/// The width of the probes' faces that the smoothest material can show, or 0 if no probes are needed.
int wanted_reflection_size(const BakeInput& input);

/// If there are no `places`, it chooses them.
SplitReflections bake_reflections(const Bake& bake, const BakeInput& input, std::vector<ProbeBox> places,
                                  const Progress& progress);

/// For one colour of the sun, with its intensity.
ReflectionProbes mixed_reflections(const SplitReflections& split, const vec3& sun_color);

}  // namespace gnomon::bake
