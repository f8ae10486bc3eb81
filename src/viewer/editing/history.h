#pragma once

#include <deque>

#include "viewer/editing/draft.h"

namespace gnomon::viewer {

/// The states that undo and redo step through. Each is a whole draft, so no kind of edit needs code here.
class History {
public:
    static constexpr size_t max_steps = 200;

    explicit History(Draft first = {}) : states_{std::move(first)} {}

    const Draft& present() const { return states_[present_]; }
    bool can_undo() const { return present_ > 0; }
    bool can_redo() const { return present_ + 1 < states_.size(); }

    /// Adds a step, and forgets those that were undone.
    void record(Draft draft);

    /// Corrects the present state, which turned out not to work. A step that then changes nothing is dropped.
    void amend(Draft draft);

    /// Each stays where it is at the end of the history.
    void undo() { present_ -= can_undo() ? 1 : 0; }
    void redo() { present_ += can_redo() ? 1 : 0; }

private:
    std::deque<Draft> states_;
    size_t present_ = 0;
};

}  // namespace gnomon::viewer
