#pragma once

#include "viewer/session.h"

namespace gnomon::viewer {

/// What the user must answer before a command can go on.
enum class Question {
    none,
    unsaved_edits,    // Save them, or discard them?
    changed_on_disk,  // Overwrite the file, or save as another?
    file_name,        // For Save as.
    unfinished_work,  // Wait for it, or drop it?
    waiting,          // For that work. It can still be dropped.
};

/// Opening, saving and quitting, with the questions that keep them from losing anything. A dialog shows the question,
/// and passes the answer on.
class FileCommands {
public:
    explicit FileCommands(Session& session) : session_(session) {}

    /// A scene, a model, or a technique's file.
    void open(const Path& file);

    /// Models join the scene at `place`, unless that is an untouched bundled one. Other files are opened.
    void drop(const std::vector<Path>& files, std::optional<dvec2> place);

    void save();
    void save_as();
    void quit();
    bool has_quit() const { return has_quit_; }

    /// Call every frame.
    void update();

    Question question() const { return question_; }
    const std::string& question_text() const { return text_; }

    /// The first of a question's two answers, and the second.
    void accept();
    void decline();
    void cancel();

    /// The answer to `file_name`. If it throws, the question stays.
    void save_to(const Path& file);

private:
    void leave(Callback then);
    void go_on();
    void ask(Question question, std::string text);
    void overwrite();

    Session& session_;
    Question question_ = Question::none;
    std::string text_;
    Callback then_;  // What the user wanted, once nothing stands in its way.
    bool discards_edits_ = false;
    bool has_quit_ = false;
};

}  // namespace gnomon::viewer
