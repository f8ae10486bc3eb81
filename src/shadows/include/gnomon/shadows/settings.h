#pragma once

#include <stdexcept>

namespace gnomon::shadows {

/// How real-time shadows join the baked mask. `baked_only` is "static" in a scene file.
enum class MaskMode { distance, overlay, always, baked_only, off };

/// The keys of a scene file's `[shadow]` table, with the same units and defaults.
struct Settings {
    int resolution = 1024;        // Texels along a side of each map.
    int samples = 4;              // Of depth, in a texel. The device may allow fewer.
    int cascades = 4;             // At most 4.
    double max_distance = 50;     // Metres of view depth, at which the mask has taken over.
    double fade = 0.2;            // The last share of that distance, over which it does.
    double depth_bias = 1.5;      // Texels towards the light, scaled by the surface's slope.
    double normal_bias = 0;       // Texels along the normal.
    double moment_bias = 6e-5;    // Covers the rounding of the moments.
    double bleed = 0.02;          // The share of light that is cut, since leaks show there.
    int blur = 5;                 // The Gaussian's taps along each axis. Odd.
    double split = 0.5;           // From even cascades (0) to equal ratios (1).
    double cascade_blend = 0.15;  // The last share of a cascade, which blends into the next.
    MaskMode shadowmask_mode = MaskMode::distance;

    bool operator==(const Settings&) const = default;
};

/// All that the library throws. The message is one line that names the cause.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Throws if a setting is out of its range.
void check(const Settings& settings);

}  // namespace gnomon::shadows
