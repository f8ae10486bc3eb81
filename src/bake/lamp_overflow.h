// Where more lamps overlap than the masks have channels, found without a bake.
#pragma once

#include "bake/bake.h"

namespace gnomon {

struct LampOverflow {
    size_t light = 0;  // Index into BakeInput::lights.
    double share = 0;  // Of the light that it casts on static surfaces, which lands where it has no channel.
    Bounds where;      // In scene space.
};

/// The lamps that lose a channel somewhere, the greatest share first. It follows rays from each lamp, and applies the
/// baker's rule where they land.
std::vector<LampOverflow> find_lamp_overflow(const BakeInput& input);

}  // namespace gnomon
