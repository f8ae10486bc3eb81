#pragma once

#include "workflow/sweep/sweep.h"

namespace gnomon {

/// RFC 4180, with a header line: a column for each key, then the figures and the picture's name.
std::string sweep_csv(const Sweep& result);

}  // namespace gnomon
