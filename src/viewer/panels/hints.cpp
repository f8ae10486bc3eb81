#include "viewer/panels/panels.h"

namespace gnomon::viewer {

void draw_hints(Session& session, const Rect& area) {
    constexpr size_t most_shown = 3;
    Editor& editor = session.editor;
    std::vector<size_t> shown = editor.open_hints();
    if (shown.empty()) return;
    shown.resize(std::min(shown.size(), most_shown));
    begin_overlay("hints", area.at({1, 1}) - em(overlay_margin), {1, 1});
    std::optional<size_t> used;
    std::optional<size_t> dismissed;
    for (const size_t index : shown) {
        const Hint& hint = editor.hints[index].hint;
        ImGui::PushID(static_cast<int>(index));
        ImGui::PushTextWrapPos(em(20));
        text(hint.text, color::accent);
        ImGui::PopTextWrapPos();
        if (button(hint.action.c_str(), "Undo takes it back.", em(9))) used = index;
        ImGui::SameLine();
        if (button("Leave it", "The model is right as it is.", em(6))) dismissed = index;
        ImGui::PopID();
    }
    ImGui::End();
    if (used) session.attempt([&] { session.apply_hint(*used); });
    if (dismissed) editor.hints.erase(editor.hints.begin() + static_cast<ptrdiff_t>(*dismissed));
}

}  // namespace gnomon::viewer
