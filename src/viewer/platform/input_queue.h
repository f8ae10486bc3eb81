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
    int code;    // GLFW's key code: the physical key, whatever the layout.
    int symbol;  // The capital letter on that key in the user's layout; else `code`.
    bool down;
    bool with_ctrl = false;
    bool with_shift = false;
};
struct Character {
    char32_t code;
};

using InputEvent = std::variant<MouseMove, MouseButton, Scroll, Key, Character>;

/// The input as one frame sees it.
struct Input {
    std::optional<vec2> mouse;
    std::bitset<8> buttons;         // GLFW has eight.
    std::bitset<512> held;          // By key code; GLFW's end at 348.
    std::bitset<512> held_alone;    // Less those pressed with Ctrl: the S of Ctrl+S must not fly once Ctrl is up.
    std::bitset<512> held_symbols;  // By symbol, so that Ctrl+Z is where the layout has its Z.
    float scroll = 0;
    std::optional<Key> pressed;
    std::u32string text;
};

/// Hands events to frames so that each press and each release gets a frame of its own. An immediate-mode GUI sees one
/// state per frame, so a slow frame would otherwise lose a click, or move it to where the mouse went next.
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
