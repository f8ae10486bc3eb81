#include <GLFW/glfw3.h>

#include "viewer/panels/panels.h"

namespace gnomon::viewer {
namespace {

struct Answers {
    const char* title;
    const char* accept;  // Null where there is only waiting left.
    const char* decline;
    int decline_key;
    const char* keys;
};

Answers answers_to(Question question) {
    switch (question) {
        case Question::unsaved_edits:
            return {"Save the edits?", "Save", "Discard", 'D', "Enter saves, D discards, Esc cancels."};
        case Question::changed_on_disk:
            return {"Write over the other changes?", "Overwrite", "Save as...", 'S',
                    "Enter overwrites, S saves as another file, Esc cancels."};
        case Question::unfinished_work:
            return {"Wait for it?", "Wait", "Drop it", 'D', "Enter waits, D drops it, Esc cancels."};
        default:
            return {"Waiting...", nullptr, "Drop it", 'D', "D drops it, Esc cancels."};
    }
}

}  // namespace

void draw_question_dialog(UiState& ui, const Input& input) {
    FileCommands& files = ui.files;
    files.update();
    const Question question = files.question();
    if (question == Question::none) return;
    if (question == Question::file_name) {
        if (ui.dialog.purpose != FileDialog::Purpose::save) show_file_dialog(ui, FileDialog::Purpose::save);
        return;
    }
    ui.dialog.purpose = FileDialog::Purpose::none;
    ui.output.kind = OutputDialog::Kind::none;
    const Answers answers = answers_to(question);
    if (!begin_dialog(answers.title, 28)) return;
    // The key that raised the question must not answer it.
    const Key key = ImGui::IsWindowAppearing() ? Key{} : input.pressed.value_or(Key{});
    const auto answer = [&](const char* label, bool by_key) {
        const bool clicked = ImGui::Button(label, {em(7), 0});
        ImGui::SameLine();
        return clicked || by_key;
    };
    paragraph(files.question_text());
    ImGui::Spacing();
    const bool entered = key.code == GLFW_KEY_ENTER || key.code == GLFW_KEY_KP_ENTER;
    if (answers.accept != nullptr && answer(answers.accept, entered)) files.accept();
    if (answer(answers.decline, key.symbol == answers.decline_key && !key.with_ctrl)) files.decline();
    if (answer("Cancel", key.code == GLFW_KEY_ESCAPE)) files.cancel();
    ImGui::NewLine();
    paragraph(answers.keys, color::faint);
    end_dialog(files.question() != question);
}

}  // namespace gnomon::viewer
