// What `info` and `bake` say about the lamps' masks.
#pragma once

#include "bake/bake.h"
#include "cli/commands/json.h"

namespace gnomon {

/// Adds the key `lamp_masks`, and lines of text if the scene has lamps with masks.
void report_lamp_masks(const BakeInput& input, Json& json, std::string& text);

}  // namespace gnomon
