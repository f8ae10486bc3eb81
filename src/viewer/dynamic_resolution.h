#pragma once

#include <algorithm>
#include <cmath>

namespace gnomon::viewer {

/// Decides when a slow renderer draws small, so that the picture keeps up with the hand.
class DynamicResolution {
public:
    /// `seconds` is a guess at the time of a full picture, until one has been drawn.
    explicit DynamicResolution(double seconds = 0) : full_seconds_(seconds) {}

    /// What to divide the picture's width and height by. `changed` is since the last call, and `continuous` tells
    /// a drag or an animation from a single click.
    int divisor(bool changed, bool continuous, double now) {
        const bool resting = now >= changed_at_ + debounce_seconds;
        if (changed) changed_at_ = now;
        reduced_ = changed ? continuous || !resting : reduced_ && !resting;
        if (full_seconds_ < 1.5 * target_seconds) reduced_ = false;
        return reduced_ ? std::clamp(static_cast<int>(std::sqrt(full_seconds_ / target_seconds)), 2, 4) : 1;
    }

    /// A full picture is still owed.
    bool is_reduced() const { return reduced_; }

    /// The rest is counted from the end of a draft, however long that took.
    void record_frame_time(double seconds) {
        if (reduced_) {
            changed_at_ += seconds;
        } else {
            full_seconds_ = seconds;
        }
    }

private:
    static constexpr double target_seconds = 0.05;
    static constexpr double debounce_seconds = 0.25;

    double full_seconds_;
    double changed_at_ = -debounce_seconds;
    bool reduced_ = false;
};

}  // namespace gnomon::viewer
