#pragma once

#include <string>
#include <vector>

#include "measure/fog_compare.h"
#include "measure/score.h"
#include "measure/stability.h"

namespace gnomon {

struct ScoredPicture {
    Score score;
    Image<Rgba8> visibility;
};

struct TechniqueResult {
    /// The technique's, with `-2` and so on if an earlier one has it too, and with `@pages` or `@cascades` if that is
    /// not the frame's own layout.
    std::string name;
    ShadowSettings shadow;
    Biases biases;
    ScoredPicture with_mask;
    ScoredPicture alone;      // With no mask, and so no shadows past the shadow distance.
    ScoredPicture stretched;  // With no mask, and the shadow distance stretched over the whole view.
    std::optional<double> hand_over;
    Shimmer shimmer;
    double frame_ms = 0;  // The median shaded frame, with the sun moving so that no map is reused.
    size_t bytes = 0;     // Of the shadow maps.

    /// False for the mask alone, which has no layout either.
    bool has_maps() const;
};

struct Comparison {
    Truth truth;
    Image<vec4> shaded;  // With the frame's own technique and layout.
    double stretched_distance = 0;
    std::vector<TechniqueResult> techniques;
    ivec2 crop_size{0};
    std::vector<ivec2> crops;  // The top left corners of the places where the techniques are most wrong.
    std::vector<FogResult> fog;
};

struct CompareOptions {
    std::vector<TechniqueRef> techniques;  // From `techniques_to_compare`.
    std::vector<std::string> layouts;      // Each technique is measured under each. Empty: the frame's own.
    bool tune = false;                     // Each technique gets the best biases for this view, not its defaults.
    Progress progress;
};

/// The built-in techniques that `names` lists, then the .glsl files, then any technique without maps. With no names:
/// all the built-in ones, and the scene's own. Throws if a file cannot be read.
std::vector<TechniqueRef> techniques_to_compare(const std::vector<std::string>& names, const ShadowSettings& own);

/// `frame` has its baked lighting, and a shadowmask mode that uses the mask and the shadow maps.
Comparison compare(Renderer& renderer, const Frame& frame, const CompareOptions& options);

/// Rows of a comparison, judged with the mask.
struct Verdict {
    const TechniqueResult* best;      // It has the least error.
    const TechniqueResult* cheapest;  // For its error: it has the least product of error and frame time.
};

/// Among the rows that have shadow maps; none if no row has.
std::optional<Verdict> verdict_of(const Comparison& comparison);

}  // namespace gnomon
