#pragma once

#include "scene/model/model.h"

namespace gnomon {

/// One set of FaceFlag bits for each triangle. The normals are of unit length, or zero where they are missing.
std::vector<uint8_t> find_face_flags(const Primitive& primitive, const Material& material);

}  // namespace gnomon
