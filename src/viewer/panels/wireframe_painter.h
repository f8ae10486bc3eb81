#pragma once

#include "scene/viewpoint.h"
#include "viewer/panels/widgets.h"

namespace gnomon::viewer {

/// Draws lines over the viewport. They are in the same space as `view`.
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

}  // namespace gnomon::viewer
