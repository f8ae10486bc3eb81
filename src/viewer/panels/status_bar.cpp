#include <algorithm>
#include <cctype>

#include "gl/device.h"
#include "viewer/panels/panels.h"

namespace gnomon::viewer {
namespace {

void status(const std::string& words, ImU32 tint = color::faint) {
    ImGui::AlignTextToFramePadding();
    text(words, tint);
    ImGui::SameLine();
}

void timeline(Session& session, float width) {
    const double period = session.period();
    if (period <= 0) return;
    if (icon_button("play", session.playing ? Icon::pause : Icon::play)) session.playing = !session.playing;
    tooltip("Play or pause (Space)");
    ImGui::SameLine();
    double& time = session.description().capture.time;
    ImGui::SetNextItemWidth(width);
    if (slider(time, {0, period}, false, fmt::format("{:.1f} s", time))) session.playing = false;
    tooltip("The moment of the animation.", "Unit: s\nRight-click to type a number.");
    ImGui::SameLine(0, em(1));
}

void progress_bar(std::string name, double fraction, float width) {
    name.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(name.front())));
    const std::string words = fmt::format("{} {:.0f}%", name, 100 * fraction);
    const Rect bar{from_im(ImGui::GetCursorScreenPos()), {width, ImGui::GetFrameHeight()}};
    ImGui::ProgressBar(static_cast<float>(fraction), im(bar.size), "");
    const vec2 corner = bar.at(vec2(0.5F)) - 0.5F * from_im(ImGui::CalcTextSize(words.c_str()));
    ImGui::GetWindowDrawList()->AddText(im(glm::round(corner)), color::text, words.c_str());
    ImGui::SameLine();
}

void bake_status(BakeJob& bake) {
    switch (bake.state()) {
        case BakeJob::State::finished:
            return status("Baked");
        case BakeJob::State::baking: {
            const Worker::Status progress = bake.status();
            progress_bar("baking", progress.fraction, em(8));
            if (button("Cancel", "Stop baking, and keep what there is so far.")) bake.cancel();
            ImGui::SameLine();
            return status(progress.stage);
        }
        case BakeJob::State::stale:
            if (!bake.lighting() && bake.active()) return status("About to bake");
            if (button("Bake", "Bake the lighting for the scene as it is now.")) bake.start();
            ImGui::SameLine();
            return status("The bake is stale", color::accent);
    }
}

void output_status(OutputJob& output) {
    if (!output.active()) return;
    const Worker::Status progress = output.status();
    progress_bar(output.name(), progress.fraction, em(9));
    if (!output.is_cancelled()) {
        if (button("Cancel##output", "Stop the " + output.name() + ".")) output.cancel();
        ImGui::SameLine();
    }
    status(progress.stage + "  ·");
}

/// At the right end. In a narrow window it follows the other items, and is cut off.
void device_name() {
    const gl::Device& device = gl::device();
    const float room = ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(device.renderer.c_str()).x;
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(room, em(1)));
    text(device.renderer, gl::device_warnings().empty() ? color::faint : color::accent);
    if (!tooltip_is_due()) return;
    std::string details =
        fmt::format("{}\nOpenGL {}\nProfile: {}", device.renderer, device.version, gl::profile().name);
    for (const std::string& warning : gl::device_warnings()) details += "\n" + warning;
    tooltip(details, "`gnomon devices` lists the devices, and --device chooses one.");
}

}  // namespace

void draw_status_bar(Session& session, const Rect& area) {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2(em(0.5F), em(0.35F)));
    begin_docked("status", area, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PopStyleVar();
    timeline(session, std::clamp(area.size.x - em(24), em(4), em(16)));
    output_status(session.output);
    bake_status(session.bake);
    if (session.document.loading() || session.editor.is_adding_models()) status("·  Loading", color::accent);
    if (session.captures.waiting() != nullptr) status("·  Capture waiting", color::accent);
    const TruthJob& truth = session.viewport.truth();
    if (truth.tracing()) status(fmt::format("·  Tracing {:.0f}%", 100 * truth.fraction()));
    device_name();
    ImGui::End();
}

}  // namespace gnomon::viewer
