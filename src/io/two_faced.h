#pragma once

#include "scene/model/model.h"

namespace gnomon {

/// For formats that cannot say which side of a face shows, and are drawn from both. Where two faces lie back to back
/// and may look different, as a wall with two paints does, each gets a single-sided material.
void separate_back_to_back_faces(Model& model);

}  // namespace gnomon
