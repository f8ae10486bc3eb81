#include "viewer/viewport.h"

#include "core/image_io.h"
#include "gl/device.h"
#include "settings/techniques.h"

namespace gnomon::viewer {
namespace {

bool splits_with_truth(const Tools& tools) {
    return tools.split && tools.rival == rival_truth;
}

bool has_second_pane(const Tools& tools) {
    return tools.split && tools.rival != rival_truth;
}

Frame rival_frame(Frame frame, const Tools& tools) {
    if (tools.rival == rival_no_mask) {
        frame.shadowmask.mode = MaskMode::off;
    } else {
        frame.shadow = with_technique(frame.shadow, tools.rival);
    }
    return frame;
}

/// Only the size goes down: other settings would compile other shaders, which stalls a software renderer.
Frame reduced(Frame frame, int divisor) {
    if (frame.view == View::error || frame.view == View::reference) frame.view = View::visibility;
    frame.size = glm::max(frame.size / divisor, 1);
    return frame;
}

/// A better bake is not the user's doing, and no reason for a draft.
bool user_changed(const Frame& before, Frame after) {
    after.baked = before.baked;
    after.mask_is_stale = before.mask_is_stale;
    return after != before;
}

/// Truth is traced on the CPU, so a large window gets it at a lower resolution.
Frame sized_for_rays(Frame frame) {
    constexpr double most_pixels = 1920 * 1080;
    const double shrink = std::sqrt(most_pixels / (static_cast<double>(frame.size.x) * frame.size.y));
    if (shrink < 1) frame.size = glm::max(ivec2(dvec2(frame.size) * shrink), 1);
    return frame;
}

}  // namespace

Stage::Stage(const std::optional<Path>& shader_folder, Mailbox& mailbox, Messages& messages)
    : messages_(messages),
      renderer_(shader_folder),
      draft_(gl::device().software ? 0.3 : 0),
      panes_{Pane(0, mailbox, messages), Pane(1, mailbox, messages)},
      truth_(mailbox, messages) {}

void Stage::update(Frame frame, const Tools& tools, bool continuous, double now) {
    if (splits_with_truth(tools) && frame.view == View::shaded) frame.view = View::visibility;
    if (tools.holding_no_mask) frame.shadowmask.mode = MaskMode::off;
    if (frame.scene != frame_.scene || !tools.inspector) point_.reset();
    const int divisor = draft_.divisor(user_changed(frame_, frame), continuous || !frame_.scene, now);
    frame_ = std::move(frame);

    const bool scoring = tools.scores || frame_.view == View::error;
    const bool shows_truth = tools.holding_truth || frame_.view == View::reference;
    const Frame traced = sized_for_rays(frame_);
    truth_.update(traced, scoring || shows_truth || splits_with_truth(tools), now);

    if (!draft_.drafting() || !truth_.truth() || frame_.view == View::error) {
        const auto truth = scoring ? truth_.truth() : nullptr;
        panes_[0].judge(renderer_, traced, truth);
        if (has_second_pane(tools)) panes_[1].judge(renderer_, rival_frame(traced, tools), truth);
    }
    draw_panes(tools, divisor);
    examine(tools);

    const std::string own = tools.holding_no_mask ? std::string(rival_no_mask) : frame_.shadow.technique;
    sides_[0] = shows_truth ? truth_side() : side_of(panes_[0], own);
    sides_[1] = splits_with_truth(tools) || shows_truth ? truth_side() : side_of(panes_[1], tools.rival);
    messages_.warn(renderer_.take_warnings());
    messages_.warn(gl::take_debug_errors());
}

void Stage::draw_panes(const Tools& tools, int divisor) {
    if (!tools.pass_times) pass_times_.clear();
    if (tools.pass_times && (tools.redraw_always || pass_times_.empty())) panes_[0].invalidate();
    const Stopwatch clock;
    renderer_.timer().set_enabled(tools.pass_times);
    bool drew = panes_[0].draw(renderer_, reduced(frame_, divisor));
    if (std::vector<gl::PassTime> times = renderer_.timer().collect(); !times.empty()) {
        if (pass_times_.size() == timed_frames) pass_times_.pop_front();
        pass_times_.push_back(std::move(times));
    }
    renderer_.timer().set_enabled(false);

    if (has_second_pane(tools)) {
        drew |= panes_[1].draw(renderer_, reduced(rival_frame(frame_, tools), divisor));
    } else {
        panes_[1].release(renderer_);
    }
    if (drew && gl::device().software) {
        gl::finish();
        draft_.drew(clock.seconds());
    }
}

void Stage::examine(const Tools& tools) {
    const int slot = has_second_pane(tools) && point_is_on_the_right_ ? 1 : 0;
    if (const auto drawn = std::pair(panes_[0].draw_count(), panes_[slot].draw_count()); drawn != examined_) {
        examined_ = drawn;
        inspection_is_current_ = false;
        maps_.clear();
        cascades_ = renderer_.cascades();
    }
    if (!point_) inspection_.reset();
    if (panes_[0].picture().texture == 0 || panes_[slot].picture().texture == 0) return;
    if (point_ && !inspection_is_current_) {
        inspection_is_current_ = true;
        inspection_ = renderer_.inspect(point_->position, point_->normal, slot);
        inspected_technique_ = (slot == 1 ? rival_frame(frame_, tools) : frame_).shadow.technique;
    }
    for (auto cascade = static_cast<int>(maps_.size()); tools.maps && cascade < std::ssize(cascades_); ++cascade) {
        maps_.push_back(
            {renderer_.map_picture(cascade, MapPicture::depth), renderer_.map_picture(cascade, MapPicture::moments)});
    }
}

Stage::Side Stage::side_of(const Pane& pane, std::string label) const {
    return {frame_.view == View::error ? pane.error_picture() : pane.picture(), std::move(label), pane.score()};
}

Stage::Side Stage::truth_side() {
    const auto& truth = truth_.truth();
    if (!truth) return {panes_[0].picture(), "waiting for rays"};
    if (truth != uploaded_truth_) upload_picture(to_bytes(reference_picture(*truth)), reference_);
    uploaded_truth_ = truth;
    return {{reference_.id(), true}, std::string(rival_truth)};
}

void Stage::reload_shaders() {
    try {
        renderer_.reload_shaders();
        for (Pane& pane : panes_) pane.invalidate();
        messages_.note("shaders", "Reloaded the shaders");
    } catch (const Error& error) {
        messages_.error("shaders", error.what());
    }
}

void Stage::inspect_at(dvec2 place, bool on_the_right) {
    truth_.pick(frame_, place, [this, on_the_right, scene = frame_.scene](const std::optional<SeenPoint>& point) {
        if (scene == frame_.scene) point_ = point;
        point_is_on_the_right_ = on_the_right;
        inspection_is_current_ = false;
    });
}

}  // namespace gnomon::viewer
