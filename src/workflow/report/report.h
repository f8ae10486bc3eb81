#pragma once

#include <functional>

#include "measure/compare.h"

namespace gnomon {

struct ReportSubject {
    std::string scene, camera, renderer;
    bool software = false;
    bool tuned = false;
    ShadowSettings shadow;
    std::string command;  // That makes the report again.
    /// The `gnomon render` command for the scene with these shadows, with the mask or without, but for its --view and
    /// -o.
    std::function<std::string(const ShadowSettings&, bool with_mask)> render_command;
};

/// One page that needs no other file.
std::string report_html(const Comparison& comparison, const ReportSubject& subject);

/// Enough for three digits of the least shimmer.
int shimmer_decimals(const Comparison& comparison);

/// A dash where there was nothing to measure.
std::string figure_text(const std::optional<double>& value, int decimals);

}  // namespace gnomon
