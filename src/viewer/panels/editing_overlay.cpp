// What editing draws over the picture: the selection's outline, the lights and the gizmo.
#include "viewer/editing/light_shapes.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/wireframe_painter.h"

namespace gnomon::viewer {
namespace {

constexpr std::array axis_tints{color::bad, color::good, color::sky};
constexpr ImU32 dark_edge = color::with_alpha(color::inset, 170);  // Keeps a line visible over a bright picture.

void draw_lights(ImDrawList& list, const Editor& editor, const Rect& area) {
    const ScreenView screen = editor.view();
    const WireframePainter painter{screen.viewpoint, area};
    for (const auto& [id, light, point] : editor.light_markers()) {
        const bool is_selected = id == editor.selection();
        const bool shows_range = is_selected && light.type != LightType::directional && light.range > 0;
        const double short_length = (is_selected ? 0.8 : 0.5) * editor.gizmo_size * screen.metres_per_unit(point);
        const ImU32 tint = is_selected ? color::accent : color::text;
        if (shows_range || light.type != LightType::point) {
            const std::vector<Segment> shape = light_shape(light, point, shows_range ? light.range : short_length);
            for (const auto& [from, to] : shape) painter.line(from, to, dark_edge, em(0.2F));
            for (const auto& [from, to] : shape) painter.line(from, to, tint, em(0.08F));
        }
        if (const std::optional<dvec2> place = screen.place_of(point)) {
            const ImVec2 centre = im(area.corner + vec2(*place));
            list.AddCircleFilled(centre, em(0.62F), dark_edge, 20);
            list.AddCircle(centre, em(0.5F), tint, 20, em(0.1F));
            list.AddCircleFilled(centre, em(0.26F), tint, 12);
        }
    }
}

void draw_handle(ImDrawList& list, const GizmoHandle& handle, GizmoMode mode, const Rect& area, ImU32 tint) {
    using Shape = GizmoHandle::Shape;
    std::vector<ImVec2> points;
    points.reserve(handle.places.size());
    for (const dvec2& place : handle.places) points.push_back(im(area.corner + vec2(place)));
    const int count = static_cast<int>(points.size());
    if (handle.shape == Shape::square) list.AddConvexPolyFilled(points.data(), count - 1, color::with_alpha(tint, 110));
    const float width = em(handle.shape == Shape::square ? 0.08F : 0.2F);
    list.AddPolyline(points.data(), count, dark_edge, 0, width + em(0.12F));
    list.AddPolyline(points.data(), count, tint, 0, width);

    const vec2 tip = from_im(points.back());
    if (mode == GizmoMode::scale) {
        list.AddRectFilled(im(tip - em(0.42F)), im(tip + em(0.42F)), dark_edge);
        list.AddRectFilled(im(tip - em(0.35F)), im(tip + em(0.35F)), tint);
    } else if (handle.shape == Shape::arrow) {
        const vec2 along = em(0.4F) * glm::normalize(tip - from_im(points.front()));
        const vec2 across(-along.y, along.x);
        list.AddTriangleFilled(im(tip + along), im(tip - along + across), im(tip - along - across), tint);
    }
}

void draw_gizmo(ImDrawList& list, const UiState& ui, const Rect& area) {
    const Editor& editor = ui.session.editor;
    const std::optional<Gizmo> gizmo = editor.gizmo();
    if (!gizmo) return;
    std::optional<GizmoHandle> lit;
    if (const GizmoHandle* dragged = editor.dragged_handle()) {
        lit = *dragged;
    } else if (ui.mouse_is_on_picture && !ui.dragging) {
        lit = gizmo->handle_at(from_im(ImGui::GetMousePos()) - area.corner);
    }
    for (const GizmoHandle& handle : gizmo->handles()) {
        const ImU32 own = handle.shape == GizmoHandle::Shape::centre ? color::text : axis_tints.at(handle.axis);
        draw_handle(list, handle, gizmo->mode, area, lit && lit->is(handle) ? color::highlight : own);
    }
}

}  // namespace

void draw_editing_overlay(UiState& ui, const Rect& area) {
    if (!ui.session.tools.scene) return;
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    list.PushClipRect(im(area.corner), im(area.end()));
    blend_picture(list, ui.session.outline.texture(), area, color::accent);
    draw_lights(list, ui.session.editor, area);
    draw_gizmo(list, ui, area);
    list.PopClipRect();
}

}  // namespace gnomon::viewer
