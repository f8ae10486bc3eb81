#pragma once

#include "workflow/json.h"
#include "workflow/sweep/sweep.h"

namespace gnomon {

/// What sweep.json holds, and --json prints.
Json sweep_json(const Sweep& result);

}  // namespace gnomon
