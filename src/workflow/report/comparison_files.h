// What comes before and after `compare`, for the command and the window alike.
#pragma once

#include "measure/compare.h"
#include "workflow/open_scene.h"

namespace gnomon {

inline constexpr const char* report_page_name = "index.html";

/// The scene with its shown light live and masked, whatever its file has switched off, since each technique is scored
/// with the mask and without. Throws if there is nothing to compare.
OpenScene prepared_for_comparison(OpenScene open);

/// Throws unless `write_comparison` could write into the folder: call it before comparing.
void check_comparison_folder(const OpenScene& open, const Path& folder);

/// How a comparison was asked for. The page gives the commands that make it and its pictures again.
struct ComparisonOrigin {
    const OpenScene& opened;  // Before it was prepared.
    Path scene_as_typed;
    std::vector<std::string> arguments;
    bool tuned = false;
};

/// Writes the page and compare.json, and returns the text of the latter.
std::string write_comparison(const Comparison& comparison, const OpenScene& prepared, const Camera& camera,
                             const ComparisonOrigin& origin, const Path& folder);

}  // namespace gnomon
