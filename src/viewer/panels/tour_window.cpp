#include "viewer/panels/panels.h"

namespace gnomon::viewer {
namespace {

void draw_offer(Session& session) {
    paragraph("New here? A short tour shows what each slider mends.");
    if (button("Take the tour", "Your scene comes back when you leave it.", em(8), true))
        session.attempt([&] { session.tour.go_to(0); });
    ImGui::SameLine();
    if (button("Not now", "It is also in the Help menu.", em(6))) session.tour.is_offered = false;
}

void draw_stages(Tour& tour) {
    const std::span<const PipelineStage> stages = pipeline_stages();
    const float width = shared_width(static_cast<int>(stages.size()));
    for (size_t index = 0; index < stages.size(); ++index) {
        if (index > 0) ImGui::SameLine();
        if (button(stages[index].title, stages[index].text, width, index == tour.stage())) tour.show_stage(index);
    }
    paragraph(stages[tour.stage()].text, color::faint);
}

void draw_step(Session& session, const TourStep& step) {
    Tour& tour = session.tour;
    const size_t index = tour.index(), count = tour_steps().size();
    text(fmt::format("{} of {}: {}", index + 1, count, step.title), color::accent);
    const float width = shared_width(5);
    const auto command = [&](const char* label, bool can_run, const Callback& run) {
        ImGui::BeginDisabled(!can_run);
        if (ImGui::Button(label, {width, 0})) session.attempt(run);
        ImGui::EndDisabled();
    };
    const bool can_break = !step.broken.empty() && !session.document.loading();
    command("Break it", can_break, [&] { tour.break_it(); });
    ImGui::SameLine();
    command("Mend it", can_break, [&] { tour.mend_it(); });
    ImGui::SameLine();
    command("Back", index > 0, [&] { tour.go_to(index - 1); });
    ImGui::SameLine();
    command("Next", index + 1 < count, [&] { tour.go_to(index + 1); });
    ImGui::SameLine();
    command("Leave", true, [&] { session.leave_tour(); });
    paragraph(step.text);
    if (step.broken.empty() && !session.document.loading()) draw_stages(tour);
}

}  // namespace

void draw_tour(Session& session, const Rect& area) {
    const TourStep* step = session.tour.step();
    if (step == nullptr && (!session.tour.is_offered || !session.editor.open_hints().empty())) return;
    ImGui::SetNextWindowSize({std::min(em(step != nullptr ? 28 : 17), area.size.x), 0});
    if (step != nullptr) {
        begin_overlay("tour", area.at({1, 0}) + em(overlay_margin) * vec2(-1, 1), {1, 0});
        draw_step(session, *step);
    } else {
        begin_overlay("tour's offer", area.end() - em(overlay_margin), {1, 1});
        draw_offer(session);
    }
    ImGui::End();
}

}  // namespace gnomon::viewer
