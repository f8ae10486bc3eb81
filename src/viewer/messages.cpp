#include "viewer/messages.h"

#include <algorithm>
#include <array>
#include <cstdio>

#include "core/format.h"

namespace gnomon::viewer {
namespace {

constexpr size_t max_messages = 5;  // More would hide the picture.

double display_seconds(const Message& message) {
    constexpr double characters_per_second = 20;  // An ordinary reading speed.
    constexpr double note_seconds = 3;            // Time to notice it, on top of the time to read it.
    constexpr double warning_seconds = 8;
    return (message.severity == Severity::note ? note_seconds : warning_seconds) +
           message.text.size() / characters_per_second;
}

bool expires(const Message& message) {
    return message.severity != Severity::error;
}

}  // namespace

void Messages::warn(const std::vector<std::string>& warnings) {
    for (const std::string& text : warnings) add({Severity::warning, text, text});
}

std::function<void(const std::string&)> Messages::error_handler(const std::string& topic) {
    return [this, topic](const std::string& text) { error(topic, text); };
}

void Messages::clear(const std::string& topic) {
    std::erase_if(shown_, [&](const Message& message) { return message.topic == topic; });
}

void Messages::dismiss(size_t index) {
    shown_.erase(shown_.begin() + static_cast<ptrdiff_t>(index));
}

void Messages::age(double seconds) {
    for (Message& message : shown_) message.age += seconds;
    std::erase_if(shown_, [](const Message& shown) { return expires(shown) && shown.age > display_seconds(shown); });
}

bool Messages::any_will_expire() const {
    return std::ranges::any_of(shown_, expires);
}

void Messages::add(Message message) {
    constexpr std::array prefixes{"", "warning: ", "error: "};
    fmt::print(stderr, "{}{}\n", prefixes[static_cast<size_t>(message.severity)], message.text);
    clear(message.topic);
    if (shown_.size() == max_messages) shown_.erase(std::ranges::min_element(shown_, {}, &Message::severity));
    shown_.push_back(std::move(message));
}

}  // namespace gnomon::viewer
