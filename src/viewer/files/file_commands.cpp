#include "viewer/files/file_commands.h"

#include <cstdio>

#include "settings/technique_file.h"
#include "viewer/recoverable.h"

namespace gnomon::viewer {

void FileCommands::open(const Path& file) {
    if (names_technique_file(to_utf8(file))) return session_.use_technique_file(file);
    leave([this, file] {
        session_.editor.cancel_additions();
        session_.document.open(file);
    });
}

void FileCommands::drop(const std::vector<Path>& files, std::optional<dvec2> place) {
    if (question_ != Question::none) return;
    const Document& document = session_.document;
    std::vector<Path> models;
    std::optional<Path> scene;
    for (const Path& file : files) {
        if (is_model_file(file)) {
            models.push_back(file);
        } else if (is_scene_file(file)) {
            scene = file;
        } else if (names_technique_file(to_utf8(file))) {
            open(file);
        } else if (std::ranges::none_of(files, is_model_file)) {  // Else it is likely one of their textures.
            session_.messages.error("drop", to_utf8(file) + ": not a scene file, a model or a technique");
        }
    }
    if (!scene && !models.empty() && document.is_bundled() && !document.has_unsaved_edits() && !document.loading()) {
        scene = models.front();
        models.erase(models.begin());
    }
    if (!scene) return session_.editor.add_models(models, place);
    leave([this, file = *scene, models] {
        session_.editor.cancel_additions();
        session_.document.open(file);
        session_.editor.add_models(models, {});
    });
}

void FileCommands::save() {
    const Document& document = session_.document;
    if (!document.can_save_in_place()) return save_as();
    if (!document.has_changed_on_disk()) return overwrite();
    ask(Question::changed_on_disk,
        to_utf8(document.opened().file.filename()) + " has changed on disk since it was read.");
}

void FileCommands::overwrite() {
    if (const auto error = recoverable_error_in([&] { session_.document.save(); })) {
        session_.messages.error("save", *error);
        return cancel();
    }
    go_on();
}

void FileCommands::save_as() {
    question_ = Question::file_name;
}

void FileCommands::save_to(const Path& file) {
    session_.save_as(file);
    go_on();
}

void FileCommands::quit() {
    leave([this] { has_quit_ = true; });
}

void FileCommands::leave(Callback then) {
    session_.leave_tour();
    then_ = std::move(then);
    discards_edits_ = false;
    go_on();
}

void FileCommands::go_on() {
    question_ = Question::none;
    if (!then_) return;
    const Document& document = session_.document;
    if (!discards_edits_ && document.has_unsaved_edits())
        return ask(Question::unsaved_edits, to_utf8(document.opened().file.filename()) + " has unsaved edits.");
    if (const auto work = session_.unfinished_work()) return ask(Question::unfinished_work, *work);
    std::exchange(then_, {})();
}

void FileCommands::ask(Question question, std::string text) {
    fmt::print(stderr, "{}\n", text);
    question_ = question;
    text_ = std::move(text);
}

void FileCommands::update() {
    const bool is_about_work = question_ == Question::unfinished_work || question_ == Question::waiting;
    if (is_about_work && !session_.unfinished_work()) go_on();
}

void FileCommands::accept() {
    if (question_ == Question::unsaved_edits) return save();
    if (question_ == Question::changed_on_disk) return overwrite();
    if (question_ == Question::unfinished_work) question_ = Question::waiting;
}

void FileCommands::decline() {
    if (question_ == Question::changed_on_disk) return save_as();
    if (question_ == Question::unsaved_edits) {
        discards_edits_ = true;
    } else {
        session_.drop_unfinished_work();
    }
    go_on();
}

void FileCommands::cancel() {
    question_ = Question::none;
    then_ = nullptr;
}

}  // namespace gnomon::viewer
