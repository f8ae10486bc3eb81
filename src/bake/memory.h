#pragma once

namespace gnomon::bake {

/// Throws an Error if a bake of this size is past the limit, or would not fit into the machine's memory.
void require_memory(double texels, double triangles);

/// The same for a fine mask that traces `texels` of its `cells`.
void require_mask_memory(double texels, double cells);

}  // namespace gnomon::bake
