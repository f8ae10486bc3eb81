#pragma once

namespace gnomon::bake {

/// Throws an Error if a bake of this size is past the limit, or would not fit into the machine's memory.
void require_memory(double texels, double triangles);

}  // namespace gnomon::bake
