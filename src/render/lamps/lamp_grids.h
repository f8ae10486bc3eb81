// The lamps' shadows are pages, like the sun's. Each face of the cube around a point or spot light is a light space of
// its own (see ShadowView), and so is each directional light. Static and dynamic casters have separate pages, so a
// model that moves never has the static ones drawn again.
#pragma once

#include "render/lamps/lamp_list.h"
#include "render/shadows/pages/page_grid.h"

namespace gnomon {

/// The two grids differ only in their unit.
struct LampGrids {
    explicit LampGrids(const Frame& frame);

    const PageGrid& of(const LampPose& pose) const { return pose.eye ? cube : directional; }
    ShadowView view_of(const Page& block, const LampPose& pose) const;

    bool operator==(const LampGrids&) const = default;

    PageGrid directional;
    PageGrid cube;
};

/// The index among the frame's lights of the lamp that a page belongs to.
inline int light_index_of(const Page& page) {
    return page.space / glsl::cube_faces;
}

inline int face_of(const Page& page) {
    return page.space % glsl::cube_faces;
}

}  // namespace gnomon
