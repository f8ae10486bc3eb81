#pragma once

#include <algorithm>
#include <cmath>

namespace gnomon::viewer {

/// Decides when a slow renderer draws small, so that the picture keeps up with the hand.
class DraftPolicy {
public:
    /// `seconds` is a guess at the time of a full picture, until one has been drawn.
    explicit DraftPolicy(double seconds = 0) : full_seconds_(seconds) {}

    /// What to divide the picture's width and height by. `changed` is since the last call, and `continuous` tells
    /// a drag or an animation from a single click.
    int divisor(bool changed, bool continuous, double now) {
        const bool resting = now >= changed_at_ + rest_seconds;
        if (changed) changed_at_ = now;
        drafting_ = changed ? continuous || !resting : drafting_ && !resting;
        if (full_seconds_ < 1.5 * aim_seconds) drafting_ = false;
        return drafting_ ? std::clamp(static_cast<int>(std::sqrt(full_seconds_ / aim_seconds)), 2, 4) : 1;
    }

    /// A full picture is still owed.
    bool drafting() const { return drafting_; }

    /// The rest is counted from the end of a draft, however long that took.
    void drew(double seconds) {
        if (drafting_) {
            changed_at_ += seconds;
        } else {
            full_seconds_ = seconds;
        }
    }

private:
    static constexpr double aim_seconds = 0.05;
    static constexpr double rest_seconds = 0.25;

    double full_seconds_;
    double changed_at_ = -rest_seconds;
    bool drafting_ = false;
};

}  // namespace gnomon::viewer
