#include "viewer/platform/input_queue.h"

namespace gnomon::viewer {
namespace {

void apply(const InputEvent& event, Input& input) {
    if (const auto* move = std::get_if<MouseMove>(&event)) input.mouse = move->position;
    if (const auto* click = std::get_if<MouseButton>(&event)) input.buttons[click->button] = click->down;
    if (const auto* scroll = std::get_if<Scroll>(&event)) input.scroll += scroll->steps;
    if (const auto* character = std::get_if<Character>(&event)) input.text += character->code;
    if (const auto* key = std::get_if<Key>(&event)) {
        input.held[key->code] = key->down;
        input.held_alone[key->code] = key->down && !key->with_ctrl;
        input.held_symbols[key->symbol] = key->down;
        if (key->down) input.pressed = *key;
    }
}

}  // namespace

const Input& InputQueue::next_frame() {
    input_.scroll = 0;
    input_.pressed.reset();
    input_.text.clear();
    for (bool first = true; !events_.empty(); first = false) {
        const InputEvent event = events_.front();
        const bool needs_own_frame = std::holds_alternative<MouseButton>(event) || std::holds_alternative<Key>(event);
        if (needs_own_frame && !first) break;
        apply(event, input_);
        events_.pop_front();
        if (needs_own_frame) break;
    }
    return input_;
}

}  // namespace gnomon::viewer
