#pragma once

#include "viewer/platform/window.h"

namespace gnomon::viewer {

/// Dear ImGui, set up for one window at one size of text.
class Gui {
public:
    /// `scale` is in pixels per pixel of an ordinary screen.
    Gui(Window& window, float scale);
    ~Gui();
    Gui(const Gui&) = delete;
    Gui& operator=(const Gui&) = delete;

    float scale() const { return scale_; }

    void begin_frame(const Input& input);

    /// Frames that only work through queued input need not be `shown`.
    void end_frame(bool shown);

private:
    Window& window_;
    float scale_;
};

}  // namespace gnomon::viewer
