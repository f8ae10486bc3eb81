#pragma once

#include "gl/objects.h"
#include "measure/score.h"
#include "render/renderer.h"
#include "viewer/jobs/worker.h"
#include "viewer/messages.h"

namespace gnomon::viewer {

/// A texture to put on screen.
struct DisplayTexture {
    unsigned texture = 0;  // 0: none yet.
    bool top_row_first = false;
};

/// Uploads an image, resizing `texture` to fit.
void upload_image(const Image<Rgba8>& image, gl::Texture& texture);

/// The picture in one of the renderer's slots, and its score against the ray-traced truth. It is redrawn only when the
/// frame changes. Each side of the split screen has one.
class CachedRender {
public:
    CachedRender(int slot, CallbackQueue& callbacks, Messages& messages);

    /// Draws the frame unless it equals the last one. Returns whether it tried; see `failure`.
    bool draw(Renderer& renderer, const Frame& frame);

    /// Scores the frame on a worker thread; a null `truth` clears the score. This may overwrite the picture with the
    /// visibility view, so call `draw` afterwards.
    void update_score(Renderer& renderer, Frame frame, const std::shared_ptr<const Truth>& truth);

    /// Forces the next `draw` to draw.
    void invalidate();

    /// Frees its video memory.
    void release(Renderer& renderer);

    /// Why the last frame could not be drawn. There is then no picture, and that frame is not tried again.
    const std::optional<std::string>& failure() const { return failure_; }

    size_t draw_count() const { return draw_count_; }
    DisplayTexture picture() const { return picture_; }
    DisplayTexture error_picture() const { return score_ ? DisplayTexture{error_.id(), true} : picture_; }
    const std::optional<Score>& score() const { return score_; }

private:
    int slot_;
    Messages& messages_;
    std::optional<Frame> drawn_frame_;
    size_t draw_count_ = 0;
    DisplayTexture picture_;
    std::optional<std::string> failure_;

    std::optional<Frame> scored_frame_;
    std::shared_ptr<const Image<vec4>> visibility_;
    std::shared_ptr<const Truth> scored_truth_;
    std::optional<Score> score_;
    gl::Texture error_;
    Worker scorer_;
};

}  // namespace gnomon::viewer
