#pragma once

#include <array>
#include <vector>

#include "core/progress.h"
#include "gl/pass_timer.h"
#include "render/frame.h"

namespace gnomon {

class Renderer;

enum class BenchMotion { none, camera, sun };
inline constexpr std::array<std::string_view, 3> motion_names{"none", "camera", "sun"};

struct BenchOptions {
    BenchMotion motion = BenchMotion::none;
    int frames = 20;
    bool time_passes = true;
    Progress progress;
};

struct Timing {
    double median = 0;  // Milliseconds, like the others.
    double mean = 0;
    double fastest = 0;
    double slowest = 0;
};

struct PassTiming {
    std::string name;
    Timing timing;  // A frame without the pass counts as 0.
};

struct BenchResult {
    Timing frame;
    std::vector<PassTiming> passes;  // From frames of their own: timing a pass makes the driver wait.
};

/// The frame after some steps of a motion: `camera` walks 2.5 cm and turns 0.3° a step, and `sun` turns by 0.01°.
Frame moved(Frame frame, BenchMotion motion, int steps);

/// Draws into slot 0, after a warm-up. The bake is kept, and dynamic meshes stand still.
BenchResult bench(Renderer& renderer, const Frame& frame, const BenchOptions& options);

/// The time that `compare` and `sweep` give: the median shaded frame while the sun moves, so that no map is reused.
double moving_sun_milliseconds(Renderer& renderer, Frame frame, const Progress& progress = {});

Timing timing_of(std::vector<double> milliseconds);

}  // namespace gnomon
