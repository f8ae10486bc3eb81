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

/// Puts an image from the CPU into `texture`.
void upload_image(const Image<Rgba8>& image, gl::Texture& texture);

/// One side of the split screen: its picture, and how that compares with the truth. Nothing is drawn twice.
class CachedRender {
public:
    CachedRender(int slot, CallbackQueue& callbacks, Messages& messages);

    /// Returns whether the frame differed from the last one, and was drawn.
    bool draw(Renderer& renderer, const Frame& frame);

    /// Scores the frame in the background. A null truth withdraws the score. It may draw over the picture, so
    /// call `draw` after it.
    void update_score(Renderer& renderer, Frame frame, const std::shared_ptr<const Truth>& truth);

    /// Makes the next frame count as new.
    void invalidate();

    /// Frees its video memory.
    void release(Renderer& renderer);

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

    std::optional<Frame> scored_frame_;
    std::shared_ptr<const Image<vec4>> visibility_;
    std::shared_ptr<const Truth> scored_truth_;
    std::optional<Score> score_;
    gl::Texture error_;
    Worker scorer_;
};

}  // namespace gnomon::viewer
