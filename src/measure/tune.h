#pragma once

#include <memory>
#include <vector>

#include "measure/score.h"
#include "render/frame.h"

namespace gnomon {

class Renderer;

/// The figure that tuning lowers.
using TuneGoal = double Score::*;

/// Tuning draws its frames small unless it is to agree with a score at their own size.
enum class TuneSize { reduced, full };

struct TuneResult {
    Biases biases_before, biases_after;
    Score before, after;  // Means over the frames.
    int trials = 0;
};

/// Searches one technique's biases, bleed and parameters against ray-traced truth, a picture at a time.
class Tuner {
public:
    /// One frame per camera, all of one scene with the same shadow settings and with their baked lighting.
    /// The truth is traced on other threads, which destruction stops.
    explicit Tuner(std::vector<Frame> frames, TuneGoal goal = &Score::error, TuneSize size = TuneSize::reduced);
    ~Tuner();

    /// Draws at most one picture, into `slot`, and waits for nothing else. Returns false once the search is over.
    bool step(Renderer& renderer, int slot);

    /// An estimate, from 0 to 1.
    double progress() const;

    /// The best so far.
    TuneResult result() const;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

/// Throws, as Tuner does, for a frame in which no bias changes anything.
void require_shadow_maps(const Frame& frame);

/// The settings with those of the biases set that their technique uses, and its parameters.
ShadowSettings with_biases(ShadowSettings shadow, const Biases& biases);

}  // namespace gnomon
