#pragma once

#include "measure/truth.h"

namespace gnomon {

class RayScene;

/// The sun's visibility along each view ray, averaged as the `fog` view does it. Every pixel is judged.
Truth trace_fog(const RayScene& rays, const Frame& frame, const TruthOptions& options);

}  // namespace gnomon
