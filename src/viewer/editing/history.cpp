#include "viewer/editing/history.h"

namespace gnomon::viewer {

void History::record(Draft draft) {
    states_.resize(present_ + 1);
    states_.push_back(std::move(draft));
    if (states_.size() > max_steps + 1) states_.pop_front();
    present_ = states_.size() - 1;
}

void History::amend(Draft draft) {
    states_[present_] = std::move(draft);
    if (can_undo() && has_same_edits(states_[present_ - 1].description, present().description)) {
        states_.erase(states_.begin() + static_cast<ptrdiff_t>(--present_));
    }
}

}  // namespace gnomon::viewer
