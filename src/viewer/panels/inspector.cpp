// The pixel inspector: the technique's bound on the shadow, drawn over the true distribution of depths.
#include <algorithm>

#include "viewer/panels/panels.h"
#include "viewer/picture/diagnosis.h"

namespace gnomon::viewer {
namespace {

constexpr float inspector_width_ems = 25;
constexpr float plot_margin = 0.06F;   // Of the height: keeps curves at 0 and 1 clear of the frame.
constexpr float max_overshoot = 4;     // Plot widths. Points further outside are clamped, to keep lines exact.
constexpr float min_plot_texels = 12;  // The shortest depth range shown, in texel widths, so that slopes look natural.
constexpr float zoom_per_wheel_step = 1.3F;
constexpr float min_plot_zoom = 0.02F;
constexpr float max_plot_zoom = 100;

/// The plot's axes: depth from the light runs to the right, and the occluded fraction runs up.
struct Axes {
    Rect area;
    float first = -1;
    float last = 1;

    ImVec2 at(float depth, float share) const {
        const float across = std::clamp((depth - first) / (last - first), -max_overshoot, 1 + max_overshoot);
        return im(area.at({across, std::lerp(1 - plot_margin, plot_margin, share)}));
    }
};

/// From the first caster to a little behind the point, zoomed about the point.
Axes axes_for(const Inspection& point, const Rect& area, float zoom) {
    const float least = min_plot_texels * point.texel_size / point.metres_per_depth;
    const float nearest = point.samples.empty() ? point.depth : point.samples.front().depth;
    constexpr float spans_in_front = 1.2F;  // Leaves a gap before the first caster.
    constexpr float spans_behind = 0.5F;    // Shows how the bound goes on rising.
    const float span = std::max(point.depth - nearest, least) / zoom;
    return {area, point.depth - spans_in_front * span, point.depth + spans_behind * span};
}

void draw_distribution(ImDrawList& list, const Axes& axes, const Inspection& point) {
    const auto columns = static_cast<int>(axes.area.size.x);
    std::vector<ImVec2> outline;
    auto sample = point.samples.begin();
    float share = 0;
    for (int column = 0; column < columns; ++column) {
        const float depth = std::lerp(axes.first, axes.last, (column + 0.5F) / columns);
        for (; sample != point.samples.end() && sample->depth < depth; ++sample) share += sample->weight;
        const ImVec2 top = axes.at(depth, share);
        list.AddRectFilled({top.x - 0.5F, top.y}, {top.x + 0.5F, axes.at(depth, 0).y},
                           color::with_alpha(color::sky, 60));
        outline.push_back(top);
    }
    list.AddPolyline(outline.data(), columns, color::sky, 0, em(0.1F));
}

void draw_bound(ImDrawList& list, const Axes& axes, const Inspection& point) {
    for (size_t index = 1; index < point.bound.size(); ++index) {
        vec2 from = point.bound[index - 1];
        vec2 to = point.bound[index];
        if (to.x <= axes.first || from.x >= axes.last || to.x == from.x) continue;
        const float slope = (to.y - from.y) / (to.x - from.x);
        from += vec2(1, slope) * std::max(axes.first - from.x, 0.0F);
        to -= vec2(1, slope) * std::max(to.x - axes.last, 0.0F);
        list.AddLine(axes.at(from.x, from.y), axes.at(to.x, to.y), color::accent, em(0.14F));
    }
}

/// Marks the receiver's depth, and the gap there between the true and the drawn visibility.
void draw_receiver(ImDrawList& list, const Axes& axes, const Inspection& point, float true_visibility) {
    list.AddLine(axes.at(point.depth, -1), axes.at(point.depth, 2), color::faint);
    const ImVec2 drawn = axes.at(point.biased_depth, 1 - point.visibility);
    list.AddLine(axes.at(point.biased_depth, 1 - true_visibility), drawn, color::bad, em(0.25F));
    list.AddCircleFilled(drawn, em(0.27F), color::text, 16);
}

void draw_plot(const Inspection& point, float true_visibility, float& zoom) {
    const Rect area = reserve_canvas("plot", {em(inspector_width_ems), em(10)});
    if (ImGui::IsItemHovered())
        zoom =
            std::clamp(zoom * std::pow(zoom_per_wheel_step, ImGui::GetIO().MouseWheel), min_plot_zoom, max_plot_zoom);
    tooltip(
        "For a receiver at each depth, the share of the light that is stopped. Blue counts the depths under the "
        "filter. Orange is what the technique makes of its few stored numbers; where it lies below the blue at "
        "the point, light leaks.",
        "The wheel zooms.");
    const Axes axes = axes_for(point, area, zoom);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.PushClipRect(im(area.corner), im(area.end()), true);
    list.AddRectFilled(im(area.corner), im(area.end()), color::inset);
    for (const float share : {0.0F, 0.5F, 1.0F}) {
        list.AddLine(axes.at(axes.first, share), axes.at(axes.last, share), color::control);
    }
    draw_distribution(list, axes, point);
    draw_bound(list, axes, point);
    draw_receiver(list, axes, point, true_visibility);
    const char* caption = "light stopped";
    list.AddText(im(from_im(axes.at(axes.last, 0)) - from_im(ImGui::CalcTextSize(caption)) - em(0.2F)), color::faint,
                 caption);
    list.PopClipRect();

    const float left = ImGui::GetCursorPosX();
    text(length_text((point.depth - axes.first) * point.metres_per_depth) + " towards the light", color::faint);
    ImGui::SameLine(left + axes.at(point.depth, 0).x - area.corner.x - ImGui::CalcTextSize("the point").x / 2);
    text("the point", color::faint);
}

void labelled_value(const char* name, const std::string& value, const char* help, ImU32 tint = color::faint) {
    ImGui::BeginGroup();
    text(name, tint);
    ImGui::SameLine(em(7));
    text(value);
    ImGui::EndGroup();
    tooltip(help);
}

std::string four_numbers(const vec4& value) {
    const auto shown = [](float number) {  // Exponential techniques store numbers of any size.
        const bool is_plain = number == 0 || (std::abs(number) >= 1e-5F && std::abs(number) < 10);
        return is_plain ? fmt::format("{:.5f}", number) : fmt::format("{:.2e}", number);
    };
    return fmt::format("{}  {}  {}  {}", shown(value.x), shown(value.y), shown(value.z), shown(value.w));
}

void draw_findings(const Inspection& point, const Technique& technique, float& zoom) {
    using enum Diagnosis::Kind;
    const Diagnosis diagnosis = diagnose(point, technique);
    const bool is_right = diagnosis.kind == lit || diagnosis.kind == shadowed || diagnosis.kind == penumbra;
    text(diagnosis.title, is_right ? color::good : color::bad);
    text(diagnosis.reason);
    draw_plot(point, diagnosis.true_visibility, zoom);
    labelled_value("True depths",
                   fmt::format("{:.1f}% light, from {} samples", 100 * diagnosis.true_visibility, point.samples.size()),
                   "Every depth under the filter, compared with the point's.", color::sky);
    labelled_value(technique.name.c_str(), fmt::format("{:.1f}% light", 100 * point.visibility),
                   "The real-time visibility, from the technique's own shader, after bleed reduction.", color::accent);
    labelled_value("Moments", four_numbers(point.moments),
                   "The means of z, z², z³ and z to the fourth under the filter.");
    labelled_value("Stored", four_numbers(point.stored), "The filtered texel of the shadow map.");
    labelled_value(
        "Depth z",
        fmt::format("{:.5f}, biased by {}", point.depth,
                    length_text((point.depth - point.biased_depth) * point.metres_per_depth)),
        point.cascade
            ? "The point's depth, which runs from -1 to 1 over the cascade."
            : "The point's depth, which runs from -1 to 1 over the page. Casters in front of the page count as -1.");
    const std::string texel =
        fmt::format("texel {:.0f}, {:.0f}, {} wide", point.texel.x, point.texel.y, length_text(point.texel_size));
    if (point.cascade) {
        labelled_value("Cascade", fmt::format("{}, {}", *point.cascade + 1, texel),
                       "Where the point lies in the shadow maps.");
    } else {
        labelled_value("Page", fmt::format("{} deep, {}", length_text(2 * point.metres_per_depth), texel),
                       "The page's length along the light, and where the point lies in it.");
    }
}

}  // namespace

void draw_inspector(UiState& ui, const Rect& area) {
    const Viewport& viewport = ui.session.viewport;
    if (!begin_tool_window("Pixel inspector", ui.session.tools.inspector, area, {1, 1})) return;
    ImGui::PushTextWrapPos(ImGui::GetCursorPosX() + em(inspector_width_ems));
    if (const auto& inspection = viewport.inspection()) {
        draw_findings(*inspection, viewport.inspected_technique(), ui.plot_zoom);
    } else {
        text(viewport.inspected_point()
                 ? "No shadow map holds this point: it is past the shadow distance, or needs no real-time shadow."
                 : "Click a surface in the picture. Try the edge of a shadow, or a leak.");
    }
    ImGui::Dummy({em(inspector_width_ems), 0});
    ImGui::PopTextWrapPos();
    ImGui::End();
}

}  // namespace gnomon::viewer
