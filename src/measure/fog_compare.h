#pragma once

#include <vector>

#include "core/progress.h"
#include "render/frame.h"

namespace gnomon {

class Renderer;
class TruthTracer;

struct FogResult {
    FogSettings fog;
    double error = 0;     // Of the `fog` view: its mean absolute difference from the truth, in percent.
    double frame_ms = 0;  // The median shaded frame, with the camera moving.
    double fog_ms = 0;    // By how much that exceeds a frame with no fog.

    std::string_view name() const { return fog.technique == FogTechnique::march ? "march" : "moments"; }
};

/// Scores and times both of the fog's techniques. Empty if the frame has no fog, or no sun that casts shadows.
std::vector<FogResult> compare_fog(Renderer& renderer, Frame frame, const TruthTracer& tracer,
                                   const Progress& progress);

}  // namespace gnomon
