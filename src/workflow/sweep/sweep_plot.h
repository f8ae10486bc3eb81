#pragma once

#include "workflow/sweep/sweep.h"

namespace gnomon {

/// An SVG with a panel for each figure. One key runs along x, and the other's values are curves. It is drawn on white,
/// and the curves can be told apart without colour.
std::string sweep_plot(const Sweep& result, std::string_view scene);

}  // namespace gnomon
