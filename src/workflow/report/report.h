#pragma once

#include "measure/compare.h"

namespace gnomon {

struct ReportSubject {
    std::string scene, camera, renderer;
    bool software = false;
    bool tuned = false;
    ShadowSettings shadow;
};

/// One page that needs no other file.
std::string report_html(const Comparison& comparison, const ReportSubject& subject);

/// A dash where there was nothing to measure.
std::string figure_text(const std::optional<double>& value, int decimals);

}  // namespace gnomon
