#include "viewer/picture/cached_render.h"

#include "core/image_io.h"
#include "measure/truth.h"
#include "viewer/recoverable.h"

namespace gnomon::viewer {

void upload_image(const Image<Rgba8>& image, gl::Texture& texture) {
    texture.reshape({.size = {image.size(), 1}}, "traced picture");
    texture.upload(image.pixels.data(), GL_UNSIGNED_BYTE);
}

CachedRender::CachedRender(int slot, CallbackQueue& callbacks, Messages& messages)
    : slot_(slot), messages_(messages), scorer_(callbacks) {}

bool CachedRender::draw(Renderer& renderer, const Frame& frame) {
    if (drawn_frame_ == frame) return false;
    drawn_frame_ = frame;
    ++draw_count_;
    failure_ = recoverable_error_in([&] { renderer.draw(frame, slot_); });
    if (failure_) renderer.release(slot_);  // What was allocated before the failure may be most of the memory.
    picture_ = failure_ ? DisplayTexture{} : DisplayTexture{renderer.picture_texture(slot_)};
    return true;
}

void CachedRender::update_score(Renderer& renderer, Frame frame, const std::shared_ptr<const Truth>& truth) {
    if (!truth) {
        scorer_.cancel();
        scored_truth_ = nullptr;
        score_.reset();
        return;
    }
    frame.view = shows_fog(frame.view) ? View::fog : View::visibility;
    if (scorer_.busy() || (scored_frame_ == frame && scored_truth_ == truth)) return;
    if (scored_frame_ != frame) {
        draw(renderer, frame);
        visibility_ = nullptr;
        const auto read_back = [&] { visibility_ = std::make_shared<const Image<vec4>>(renderer.read_picture(slot_)); };
        if (const auto error = failure_ ? failure_ : recoverable_error_in(read_back)) {
            messages_.error("score", "No score: " + *error);
        }
    }
    scored_frame_ = frame;
    scored_truth_ = truth;
    if (!visibility_) return;
    const auto task = [this, truth, seen = visibility_](const TaskContext& context) {
        context.post(
            [this, result = gnomon::score(*seen, *truth), image = to_bytes(gnomon::error_picture(*seen, *truth))] {
                score_ = result;
                messages_.clear("score");
                upload_image(image, error_);
            });
    };
    scorer_.start(task, messages_.error_handler("score"));
}

void CachedRender::release(Renderer& renderer) {
    update_score(renderer, {}, nullptr);
    invalidate();
    picture_ = {};
    failure_.reset();
    renderer.release(slot_);
}

void CachedRender::invalidate() {
    drawn_frame_.reset();
    scored_frame_.reset();
}

}  // namespace gnomon::viewer
