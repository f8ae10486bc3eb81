#pragma once

#include <memory>
#include <vector>

#include "core/files.h"
#include "viewer/platform/input_queue.h"

struct GLFWwindow;

namespace gnomon::viewer {

/// The program's one window, with an OpenGL 4.5 core context that is current while it lives.
class Window {
public:
    /// Without a size it takes most of the screen. Throws where there is no display or no such context.
    explicit Window(std::optional<ivec2> size);
    ~Window();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    /// Returns whether anything happened to the window before the time was up or `wake` was called.
    bool wait_for_events(double seconds);
    static void wake();  // From any thread.

    InputQueue& input() { return input_; }
    std::vector<Path> take_dropped_files();

    bool closing() const;
    bool minimised() const;
    ivec2 pixel_size() const;
    float content_scale() const;    // Pixels per pixel of an ordinary screen.
    float pixels_per_unit() const;  // Above 1 where the system's window coordinates are not pixels.

    void set_title(const std::string& title);
    void present();
    GLFWwindow* handle() const { return handle_; }

private:
    void listen();
    static Window& had_event(GLFWwindow* handle);

    std::shared_ptr<void> library_;
    GLFWwindow* handle_ = nullptr;
    InputQueue input_;
    std::vector<Path> dropped_;
    std::string title_;
    bool had_event_ = true;
};

}  // namespace gnomon::viewer
