#pragma once

#include <functional>
#include <string>
#include <vector>

namespace gnomon::viewer {

enum class Severity { note, warning, error };

struct Message {
    Severity severity = Severity::note;
    std::string topic;
    std::string text;
    double age = 0;  // Seconds on screen.
};

/// The messages on screen, which also go to standard error. A new message replaces the one with the same topic. Notes
/// and warnings expire; an error stays until it is replaced or dismissed.
class Messages {
public:
    void note(const std::string& topic, const std::string& text) { add({Severity::note, topic, text}); }
    void error(const std::string& topic, const std::string& text) { add({Severity::error, topic, text}); }
    void warn(const std::vector<std::string>& warnings);

    /// A failure handler for `Worker::start` that reports under `topic`.
    std::function<void(const std::string&)> error_handler(const std::string& topic);

    void clear(const std::string& topic);
    void dismiss(size_t index);
    void age(double seconds);

    const std::vector<Message>& shown() const { return shown_; }
    bool any_will_expire() const;

private:
    void add(Message message);

    std::vector<Message> shown_;
};

}  // namespace gnomon::viewer
