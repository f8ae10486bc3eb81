// Faults that no single picture shows: the step at the hand-over, and change under a moving camera.
#pragma once

#include <optional>

#include "measure/truth.h"

namespace gnomon {

class Renderer;

/// Mean |s - m| over the judged pixels of the fade band; none where the picture has no such pixel.
std::optional<double> hand_over_gap(const Image<vec4>& realtime, const Image<vec4>& mask, const Truth& truth,
                                    const ShadowSettings& shadow);

/// Mean change of V per step of a slow pan and turn, at fixed points of the world.
struct Shimmer {
    std::optional<double> overall;     // Wherever real-time shadows reach.
    std::optional<double> in_cascade;  // Where a point stays in one cascade, clear of blending and fading.
};

/// Draws into slot 0.
Shimmer shimmer_of(Renderer& renderer, Frame frame, const Truth& truth);

}  // namespace gnomon
