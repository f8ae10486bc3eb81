#include "viewer/panels/panels.h"

namespace gnomon::viewer {
namespace {

/// Draws scene-space lines over the viewport.
struct WireframePainter {
    const Viewpoint& view;
    const Rect& area;

    /// Clips to the near and side planes first, since points behind the camera cannot be projected.
    void line(dvec3 from, dvec3 to, ImU32 tint, float width) const {
        const auto margins = [&](const dvec3& point) {
            const dvec3 offset = point - view.eye;
            const double depth = glm::dot(offset, view.forward);
            const dvec2 extent = view.half_size * (view.orthographic ? 1 : depth);
            const dvec2 across(glm::dot(offset, view.right), glm::dot(offset, view.up));
            return std::array{depth - view.near_plane, extent.x - across.x, extent.x + across.x, extent.y - across.y,
                              extent.y + across.y};
        };
        for (size_t plane = 0; plane < margins(from).size(); ++plane) {
            const double start = margins(from)[plane];
            const double end = margins(to)[plane];
            if (start < 0 && end < 0) return;
            if (start < 0 || end < 0) (start < 0 ? from : to) = glm::mix(from, to, start / (start - end));
        }
        ImGui::GetBackgroundDrawList()->AddLine(on_screen(from), on_screen(to), tint, width);
    }

    ImVec2 on_screen(const dvec3& point) const { return im(area.at_ndc(dvec2(view.project(point)))); }

    /// Corners whose indices differ in one bit share an edge.
    void box(const std::array<dvec3, 8>& corners, ImU32 tint, float width) const {
        for (size_t index = 0; index < corners.size(); ++index) {
            for (const size_t bit : {1, 2, 4}) {
                if ((index & bit) == 0) line(corners[index], corners[index | bit], tint, width);
            }
        }
    }
};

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
