#pragma once

#include "viewer/platform/window.h"

namespace gnomon::viewer {

/// Dear ImGui, set up for one window at one size of text.
class Gui {
public:
    /// `scale` is the DPI scale times the user's text size.
    Gui(Window& window, float scale);
    ~Gui();
    Gui(const Gui&) = delete;
    Gui& operator=(const Gui&) = delete;

    float scale() const { return scale_; }

    void begin_frame(const Input& input);

    /// Pass `shown = false` for a frame that only consumes queued input: it is then neither drawn nor presented.
    void end_frame(bool shown);

private:
    Window& window_;
    float scale_;
};

}  // namespace gnomon::viewer
