#pragma once

#include "render/culling/depth_prepass.h"

namespace gnomon {

/// What is visible, in the form that the marking of pages needs. It does not depend on the detail.
struct Receivers {
    std::vector<DepthGrid::Span> spans;
    Image<float> lift;  // By block: the most that the shadow terminator can move a point, in metres.
};

/// Adds the blended surfaces to the spans of the opaque ones.
Receivers find_receivers(const VisibleSet& visible, std::vector<DepthGrid::Span> opaque_spans);

}  // namespace gnomon
