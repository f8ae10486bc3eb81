#include "viewer/cached_render.h"

#include "core/image_io.h"
#include "measure/truth.h"

namespace gnomon::viewer {

void upload_picture(const Image<Rgba8>& image, gl::Texture& texture) {
    texture.reshape({.size = {image.size(), 1}}, "traced picture");
    texture.upload(image.pixels.data(), GL_UNSIGNED_BYTE);
}

Pane::Pane(int slot, Mailbox& mailbox, Messages& messages) : slot_(slot), messages_(messages), scorer_(mailbox) {}

bool Pane::draw(Renderer& renderer, const Frame& frame) {
    if (drawn_ == frame) return false;
    drawn_ = frame;
    ++draw_count_;
    const std::string topic = fmt::format("picture {}", slot_);
    try {
        renderer.draw(frame, slot_);
        messages_.clear(topic);
        picture_ = {renderer.picture_texture(slot_)};
    } catch (const std::exception& error) {
        messages_.error(topic, error.what());
        picture_ = {};
    }
    return true;
}

void Pane::judge(Renderer& renderer, Frame frame, const std::shared_ptr<const Truth>& truth) {
    if (!truth) {
        scorer_.cancel();
        judged_truth_ = nullptr;
        score_.reset();
        return;
    }
    frame.view = View::visibility;
    if (scorer_.busy() || (judged_ == frame && judged_truth_ == truth)) return;
    if (judged_ != frame) {
        draw(renderer, frame);
        const bool drew = picture_.texture != 0;
        visibility_ = drew ? std::make_shared<const Image<vec4>>(renderer.read_picture(slot_)) : nullptr;
    }
    judged_ = frame;
    judged_truth_ = truth;
    if (!visibility_) return;
    const auto task = [this, truth, seen = visibility_](const Job& job) {
        job.post([this, result = gnomon::score(*seen, *truth), image = to_bytes(gnomon::error_picture(*seen, *truth))] {
            score_ = result;
            upload_picture(image, error_);
        });
    };
    scorer_.start(task, messages_.error_handler("score"));
}

void Pane::release(Renderer& renderer) {
    judge(renderer, {}, nullptr);
    invalidate();
    picture_ = {};
    renderer.release(slot_);
}

void Pane::invalidate() {
    drawn_.reset();
    judged_.reset();
}

}  // namespace gnomon::viewer
