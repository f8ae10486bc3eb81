#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/math.h"

namespace gnomon {

/// Everything behind one point's real-time shadow. Depths run from -1 to 1 over the cascade or the page.
struct Inspection {
    struct Sample {
        float depth;
        float weight;
    };

    std::optional<int> cascade;  // None for pages.
    vec2 texel{0};               // In the cascade or the page.
    float texel_size = 0;        // Metres.
    float metres_per_depth = 0;  // Along the light, per unit of depth.
    vec4 stored{0};              // The technique's filtered texel.
    vec4 moments{0};             // Exact means of z to z⁴ under the filter.
    float depth = 0;             // The receiver's.
    float biased_depth = 0;
    float visibility = 1;         // From the technique's own shader.
    std::vector<Sample> samples;  // The true distribution under the filter: sorted by depth, weights sum to 1.
    std::vector<vec2> bound;      // (depth, shadow intensity before bleed reduction) from the shader, by depth.
};

/// A cascade, or a level of pages, as the last frame used it.
struct MapOutline {
    int level = 0;
    int pages = 0;                   // 0 for a cascade.
    std::array<dvec3, 8> corners{};  // Of its box in scene space; bits 0, 1 and 2 of the index pick x, y and depth.
    double far_depth = 0;            // The greatest view depth that it serves, on the line of sight.
    double texel_size = 0;           // Metres.
};

}  // namespace gnomon
