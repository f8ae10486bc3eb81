#pragma once

#include <cstdint>

namespace gnomon::gl {

/// Running counts of what has been asked of the device. Unlike times, they are the same on every machine.
struct Work {
    int64_t draw_calls = 0;  // A multi-draw counts once.
    int64_t read_backs = 0;  // Each waits for the device.
    int64_t triangles = 0;
    int64_t shadow_triangles = 0;  // Those of them that were drawn into shadow maps.
    int64_t shadow_texels = 0;     // That were brought up to date.
    int64_t pages_drawn = 0;
    int64_t pages_read = 0;  // Those of the frame that have texels, whether they were drawn now or kept.
};

/// The counts for this thread's context. Assign `{}` to start again.
inline Work& work() {
    static thread_local Work counts;
    return counts;
}

/// While it lives, triangles also count as `shadow_triangles`.
class ShadowDrawing {
public:
    ShadowDrawing() = default;
    ShadowDrawing(const ShadowDrawing&) = delete;
    ShadowDrawing& operator=(const ShadowDrawing&) = delete;
    ~ShadowDrawing() { work().shadow_triangles += work().triangles - before_; }

private:
    int64_t before_ = work().triangles;
};

}  // namespace gnomon::gl
