#pragma once

#include <array>
#include <vector>

#include "core/progress.h"
#include "gl/pass_timer.h"
#include "render/frame.h"

namespace gnomon {

class Renderer;

enum class BenchMotion { none, camera, sun, models, lights };
inline constexpr std::array<std::string_view, 5> motion_names{"none", "camera", "sun", "models", "lights"};

struct BenchOptions {
    BenchMotion motion = BenchMotion::none;
    int frames = 20;
    bool time_passes = true;
    Progress progress;
    std::vector<Light> lights;  // With their paths, for BenchMotion::lights.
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

/// The mean of gl::Work over the timed frames.
struct MeanWork {
    double draw_calls = 0;
    double read_backs = 0;
    double triangles = 0;
    double shadow_triangles = 0;
    double shadow_texels = 0;
    double pages_drawn = 0;
    double pages_read = 0;
};

struct BenchResult {
    Timing frame;
    std::vector<PassTiming> passes;  // From frames of their own: timing a pass makes the driver wait.
    MeanWork work;
};

/// The frame after some steps of a motion: `camera` walks 2.5 cm and turns 0.3° a step, and `sun` turns by 0.01°.
/// `models` and `lights` play their animation at 60 steps a second; `lights` has those with their paths.
Frame moved(Frame frame, BenchMotion motion, int steps, const std::vector<Light>& lights = {});

/// Draws into slot 0, after a warm-up. The bake is kept.
BenchResult bench(Renderer& renderer, const Frame& frame, const BenchOptions& options);

/// How many frames a figure in passing is timed over. A software renderer's are slow, and vary little.
int frames_to_time();

/// The time that `compare` and `sweep` give: the median shaded frame while the sun moves, so that no map is reused.
double moving_sun_milliseconds(Renderer& renderer, Frame frame, const Progress& progress = {});

Timing timing_of(std::vector<double> milliseconds);

}  // namespace gnomon
