// Paint, stains and signs are modelled as sheets just above a surface. The texels under them would be dark, and the
// filter would spread that into a halo. So those texels are lit as if they lay on top of the sheet.
#pragma once

#include "bake/texels/texels.h"

namespace gnomon::bake {

/// Sets Texel::decal_height.
void find_decals(TexelGrid& grid, const ProgressScope& scope);

}  // namespace gnomon::bake
