#include "viewer/panels/panels.h"
#include "viewer/panels/wireframe_painter.h"

namespace gnomon::viewer {
namespace {

std::array<dvec3, 8> frustum_of(const Viewpoint& view, double far_depth) {
    std::array<dvec3, 8> corners{};
    for (size_t index = 0; index < corners.size(); ++index) {
        const dvec2 place((index & 1) != 0 ? 1 : -1, (index & 2) != 0 ? 1 : -1);
        corners[index] = view.point_at(place, (index & 4) != 0 ? far_depth : 0);
    }
    return corners;
}

}  // namespace

void draw_frozen_outlines(const Viewport& viewport, const Rect& area) {
    const Frame& frame = viewport.frame();
    const float line_width = em(0.12F);
    const WireframePainter painter{frame.viewpoint, area};
    // Pages are made for what the observer sees, so their boxes say nothing about the frozen camera.
    for (const MapOutline& outline : viewport.map_outlines()) {
        if (outline.pages == 0) painter.box(outline.corners, color::of_level(outline.level), line_width);
    }
    if (viewport.map_outlines().empty() || !frame.cascade_viewpoint) return;
    painter.box(frustum_of(*frame.cascade_viewpoint, viewport.shadow_reach()), color::text, line_width);
}

}  // namespace gnomon::viewer
