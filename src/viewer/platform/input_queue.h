#pragma once

#include <bitset>
#include <deque>
#include <optional>
#include <string>
#include <variant>

#include "core/math.h"

namespace gnomon::viewer {

struct MouseMove {
    vec2 position;
};
struct MouseButton {
    int button;
    bool down;
};
struct Scroll {
    float steps;
};
struct Key {
    int code;    // GLFW's: a place on the keyboard.
    int symbol;  // The capital letter that the user's layout has there; the code for other keys.
    bool down;
    bool with_ctrl = false;
};
struct Character {
    char32_t code;
};

using InputEvent = std::variant<MouseMove, MouseButton, Scroll, Key, Character>;

/// The input as one frame sees it.
struct Input {
    std::optional<vec2> mouse;
    std::bitset<8> buttons;
    std::bitset<512> held;  // By key code.
    float scroll = 0;
    std::optional<Key> pressed;
    std::u32string text;
};

/// Deals events out so that each press and release has a frame to itself. Otherwise a slow frame would swallow
/// a whole click or keystroke, or put a click where the mouse went afterwards.
class InputQueue {
public:
    void push(const InputEvent& event) { events_.push_back(event); }
    bool empty() const { return events_.empty(); }

    const Input& next_frame();

private:
    std::deque<InputEvent> events_;
    Input input_;
};

}  // namespace gnomon::viewer
