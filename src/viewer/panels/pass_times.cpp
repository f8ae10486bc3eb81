#include <algorithm>

#include "gl/device.h"
#include "viewer/panels/panels.h"

namespace gnomon::viewer {
namespace {

using Passes = std::vector<gl::PassTime>;

double total_of(const Passes& passes) {
    double total = 0;
    for (const gl::PassTime& pass : passes) total += pass.milliseconds;
    return total;
}

double time_of(const Passes& passes, const std::string& name) {
    const auto found = std::ranges::find(passes, name, &gl::PassTime::name);
    return found != passes.end() ? found->milliseconds : 0;
}

std::vector<std::string> names_in(const std::deque<Passes>& history) {
    std::vector<std::string> names;
    for (const Passes& passes : history) {
        for (const gl::PassTime& pass : passes) {
            if (std::ranges::count(names, pass.name) == 0) names.push_back(pass.name);
        }
    }
    std::ranges::sort(names);  // So that colours stay put as old frames drop out.
    return names;
}

ImU32 color_of(size_t index) {
    return color::series[index % color::series.size()];
}

/// A stacked bar of pass times for each frame, the latest on the right.
void plot(const std::deque<Passes>& history, const std::vector<std::string>& names) {
    const Rect area = reserve_canvas("plot", {em(20), em(7)});
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(im(area.corner), im(area.end()), color::inset);
    double longest = 1e-3;  // Milliseconds. Not zero, for the logarithm.
    for (const Passes& passes : history) longest = std::max(longest, total_of(passes));
    const double top = std::exp2(std::ceil(std::log2(longest)));

    size_t column = Viewport::pass_time_history - history.size();
    for (const Passes& passes : history) {
        const double left = static_cast<double>(column++) / Viewport::pass_time_history;
        double level = 1;
        for (size_t index = 0; index < names.size(); ++index) {
            const double next = level - time_of(passes, names[index]) / top;
            list.AddRectFilled(im(area.at({left, next})),
                               im(area.at({left + 1.0 / Viewport::pass_time_history, level})), color_of(index));
            level = next;
        }
    }
    list.AddText(im(area.corner + em(0.2F)), color::faint, fmt::format("{:g} ms", top).c_str());
}

void time_row(const std::string& name, double milliseconds, ImU32 tint) {
    const std::string figure = fmt::format("{:.2f} ms", milliseconds);
    text(name, tint);
    ImGui::SameLine(ImGui::GetStyle().WindowPadding.x + em(20) - ImGui::CalcTextSize(figure.c_str()).x);
    text(figure);
}

}  // namespace

void draw_pass_times(Session& session, const Rect& area) {
    if (!begin_tool_window("Pass times", session.tools.pass_times, area, {1, 0})) return;
    const auto& history = session.viewport.pass_times();
    const std::vector<std::string> names = names_in(history);
    plot(history, names);
    const Passes latest = history.empty() ? Passes() : history.back();
    for (size_t index = 0; index < names.size(); ++index) {
        time_row(names[index], time_of(latest, names[index]), color_of(index));
    }
    time_row("Last frame", total_of(latest), color::text);
    ImGui::Checkbox("Keep drawing", &session.tools.redraw_always);
    tooltip("Draw frames even while nothing changes. Unchanged shadow maps are still reused.");
    ImGui::PushTextWrapPos(em(21));
    text(fmt::format("{}\n{:.0f} MB of video memory", gl::device().renderer,
                     session.viewport.renderer().total_bytes() / 1e6),
         color::faint);
    ImGui::PopTextWrapPos();
    ImGui::End();
}

}  // namespace gnomon::viewer
