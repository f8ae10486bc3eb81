#pragma once

#include <algorithm>
#include <cmath>

namespace gnomon::viewer {

/// Lowers the resolution on a slow renderer while the picture is changing, and restores it once the picture is still.
class DynamicResolution {
public:
    /// `seconds` estimates the time of a full-resolution frame until one has been measured.
    explicit DynamicResolution(double seconds = 0) : full_seconds_(seconds) {}

    /// What to divide the picture's width and height by. `changed`: the frame differs from that of the last call.
    /// `continuous`: the change is part of a drag or an animation. An isolated change is drawn in full at once.
    int divisor(bool changed, bool continuous, double now) {
        const bool was_still = now >= changed_at_ + debounce_seconds;
        if (changed) changed_at_ = now;
        reduced_ = changed ? continuous || !was_still : reduced_ && !was_still;
        if (full_seconds_ < slow_seconds) reduced_ = false;
        if (!reduced_) return 1;
        return std::clamp(static_cast<int>(std::sqrt(full_seconds_ / target_seconds)), 2, max_divisor);
    }

    /// While true, a full-resolution frame is still to come.
    bool is_reduced() const { return reduced_; }

    /// Call after drawing. The debounce delay counts from the end of a reduced frame, however long that took.
    void record_frame_time(double seconds) {
        if (reduced_) {
            changed_at_ += seconds;
        } else {
            full_seconds_ = seconds;
        }
    }

private:
    static constexpr double target_seconds = 0.05;                // 20 frames a second is enough to steer by.
    static constexpr double slow_seconds = 1.5 * target_seconds;  // A near miss is not worth half the resolution.
    static constexpr double debounce_seconds = 0.25;              // Longer than the gaps between clicks of a wheel.
    static constexpr int max_divisor = 4;                         // Any coarser, and shadows cannot be made out.

    double full_seconds_;
    double changed_at_ = -debounce_seconds;
    bool reduced_ = false;
};

}  // namespace gnomon::viewer
