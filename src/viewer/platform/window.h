#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "core/files.h"
#include "gl/device.h"
#include "viewer/platform/input_queue.h"

struct GLFWwindow;

namespace gnomon::viewer {

/// The program's one window, with an OpenGL 4.5 core context that is current while it lives.
class Window {
public:
    /// `size` is in pixels; without one, the window takes most of the screen. Throws if there is no display or no such
    /// context.
    Window(std::optional<ivec2> size, const gl::DeviceOptions& device);
    ~Window();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    /// Waits for an event, a call of `wake`, or the timeout. Returns whether the window got an event.
    bool wait_for_events(double seconds);
    static void wake();  // From any thread.

    InputQueue& input() { return input_; }
    std::vector<Path> take_dropped_files();

    bool take_close_request();
    void restore();  // If it is minimised.
    bool minimised() const;
    ivec2 pixel_size() const;
    float content_scale() const;    // The desktop's DPI scale: 1 at 100%.
    float pixels_per_unit() const;  // Pixels per window coordinate: above 1 on a scaled Wayland display.

    /// A function that makes a second context current on the calling thread, until its result is destroyed. Only one
    /// thread may hold that at a time.
    std::function<std::shared_ptr<void>()> background_context();

    void set_title(const std::string& title);
    void present();
    GLFWwindow* handle() const { return handle_; }

private:
    void listen();
    void keep_opening_size();
    static Window& record_event(GLFWwindow* handle);

    std::shared_ptr<void> library_;
    GLFWwindow* handle_ = nullptr;
    GLFWwindow* background_ = nullptr;   // Hidden, and made when first needed.
    std::optional<ivec2> opening_size_;  // In pixels. Cleared once it is corrected, or at the first click.
    InputQueue input_;
    std::vector<Path> dropped_;
    std::string title_;
    bool had_event_ = true;
};

}  // namespace gnomon::viewer
