#include <algorithm>

#include "viewer/panels/panels.h"

namespace gnomon::viewer {

void draw_toasts(Messages& messages, const Rect& area) {
    constexpr std::array tints{color::text, color::accent, color::bad};
    constexpr size_t longest = 700;        // Bytes. Standard error has the rest.
    constexpr float max_step_seconds = 1;  // A message must not expire unseen during a long frame.
    messages.age(std::min(ImGui::GetIO().DeltaTime, max_step_seconds));
    if (messages.shown().empty()) return;

    begin_overlay("messages", area.at({0, 1}) + vec2(em(overlay_margin), -em(overlay_margin)), {0, 1});
    ImGui::PushTextWrapPos(std::clamp(area.size.x - em(2), em(8), em(46)));
    std::optional<size_t> dismissed;
    for (size_t index = 0; index < messages.shown().size(); ++index) {
        const Message& message = messages.shown()[index];
        ImGui::PushID(static_cast<int>(index));
        if (icon_button("dismiss", Icon::close, color::faint)) dismissed = index;
        ImGui::SameLine();
        ImGui::AlignTextToFramePadding();
        text(message.text.size() > longest ? message.text.substr(0, longest) + "..." : message.text,
             tints[static_cast<size_t>(message.severity)]);
        ImGui::PopID();
    }
    ImGui::PopTextWrapPos();
    ImGui::End();
    if (dismissed) messages.dismiss(*dismissed);
}

}  // namespace gnomon::viewer
