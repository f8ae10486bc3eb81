#pragma once

#include "viewer/platform/window.h"

namespace gnomon::viewer {

/// Dear ImGui, set up for one window.
class Gui {
public:
    explicit Gui(Window& window);
    ~Gui();
    Gui(const Gui&) = delete;
    Gui& operator=(const Gui&) = delete;

    /// `scale` is the DPI scale times the user's text size.
    void begin_frame(const Input& input, float scale);

    /// Pass `shown = false` for a frame that only consumes queued input: it is then neither drawn nor presented.
    void end_frame(bool shown);

private:
    void set_scale(float scale);

    Window& window_;
    float scale_ = 0;
};

}  // namespace gnomon::viewer
