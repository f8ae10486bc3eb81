#pragma once

#include "scene/model/model.h"

namespace gnomon {

/// Establishes Mesh's invariants on a primitive from a file: drops degenerate triangles and unused vertices, and
/// replaces missing or reversed normals. Returns how many triangles were dropped for a NaN or infinite corner.
size_t repair_primitive(Primitive& primitive, const Material& material);

}  // namespace gnomon
