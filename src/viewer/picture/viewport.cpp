#include "viewer/picture/viewport.h"

#include "core/image_io.h"
#include "gl/device.h"
#include "settings/shadow_layout.h"
#include "settings/techniques.h"
#include "viewer/recoverable.h"
#include "viewer/settings/technique_list.h"

namespace gnomon::viewer {
namespace {

/// A guess at a software renderer's frame time, slow enough that the first picture comes at reduced resolution.
constexpr double software_frame_seconds = 0.3;

bool splits_with_truth(const Tools& tools) {
    return tools.split && tools.comparison == compare_with_truth;
}

bool has_second_render(const Tools& tools) {
    return tools.split && tools.comparison != compare_with_truth;
}

Frame comparison_frame(Frame frame, const Tools& tools) {
    if (tools.comparison == compare_with_no_mask) {
        frame.shadowmask.mode = MaskMode::off;
    } else if (tools.comparison == compare_with_other_layout) {
        frame.shadow = with_other_layout(frame.shadow);
    } else {
        frame.shadow = with_technique(frame.shadow, tools.other_technique);
    }
    return frame;
}

std::string comparison_label(const ShadowSettings& shadow, const Tools& tools) {
    if (tools.comparison == compare_with_technique) return menu_name(*tools.other_technique);
    return tools.comparison == compare_with_other_layout ? other_layout_label(shadow) : tools.comparison;
}

/// Only the size is reduced. Other settings would need other shader variants, and compiling stalls a software renderer.
Frame reduced(Frame frame, int divisor) {
    if (frame.view == View::error || frame.view == View::reference) frame.view = View::visibility;
    frame.size = glm::max(frame.size / divisor, 1);
    return frame;
}

/// Ignores the arrival of a better bake, which is no reason to lower the resolution.
bool user_changed(const Frame& before, Frame after) {
    after.baked = before.baked;
    after.mask_is_stale = before.mask_is_stale;
    return after != before;
}

}  // namespace

Frame at_truth_resolution(Frame frame) {
    constexpr double max_pixels = 1920 * 1080;
    const double shrink = std::sqrt(max_pixels / (static_cast<double>(frame.size.x) * frame.size.y));
    if (shrink < 1) frame.size = glm::max(ivec2(dvec2(frame.size) * shrink), 1);
    return frame;
}

std::string other_layout_label(const ShadowSettings& shadow) {
    return fmt::format("with {}", layout_name(with_other_layout(shadow)));
}

Viewport::Viewport(const std::optional<Path>& shader_folder, CallbackQueue& callbacks, Messages& messages)
    : messages_(messages),
      renderer_(shader_folder),
      resolution_(gl::device().software ? software_frame_seconds : 0),
      renders_{CachedRender(0, callbacks, messages), CachedRender(1, callbacks, messages)},
      slider_effect_(before_slot, shader_folder, callbacks, messages),
      truth_(callbacks, messages) {}

void Viewport::update(Frame frame, const Tools& tools, bool continuous, double now) {
    if (tools.holding_no_mask) frame.shadowmask.mode = MaskMode::off;
    if (frame.scene != frame_.scene || !tools.inspector) point_.reset();
    const int divisor = resolution_.divisor(user_changed(frame_, frame), continuous || !frame_.scene, now);
    frame_ = std::move(frame);

    const bool scoring = tools.scores || frame_.view == View::error;
    const bool shows_truth = tools.holding_truth || is_traced(frame_.view);
    const Frame traced = at_truth_resolution(frame_);
    truth_.update(traced, scoring || shows_truth || splits_with_truth(tools), now);

    if (!resolution_.is_reduced() || !truth_.truth() || frame_.view == View::error) {
        const auto truth = scoring ? truth_.truth() : nullptr;
        renders_[0].update_score(renderer_, traced, truth);
        if (has_second_render(tools) && !shades_truth(tools))
            renders_[1].update_score(renderer_, comparison_frame(traced, tools), truth);
    }
    if (const auto& truth = truth_.truth();
        truth != uploaded_truth_ && truth && (shows_truth || splits_with_truth(tools))) {
        upload_image(to_bytes(reference_picture(*truth)), reference_);
        traced_ = truth->surfaces.empty() ? nullptr : std::make_shared<const Image<vec4>>(reference_with_depth(*truth));
        uploaded_truth_ = truth;
    }
    draw_sides(tools, divisor);
    update_debug_views(tools);

    const std::string own =
        tools.holding_no_mask ? std::string(compare_with_no_mask) : menu_name(*frame_.shadow.technique);
    const std::string other = comparison_label(frame_.shadow, tools);
    sides_[0] = shows_truth ? truth_side() : side_of(renders_[0], own);
    sides_[1] = splits_with_truth(tools) || shows_truth ? truth_side() : side_of(renders_[1], other);
    messages_.warn(renderer_.take_warnings());
    messages_.warn(gl::take_debug_errors());
}

void Viewport::draw_sides(const Tools& tools, int divisor) {
    if (!tools.pass_times) pass_times_.clear();
    if (tools.pass_times && (tools.redraw_always || pass_times_.empty())) renders_[0].invalidate();
    const Stopwatch clock;
    renderer_.timer().set_enabled(tools.pass_times);
    bool drew = renders_[0].draw(renderer_, reduced(frame_, divisor));
    if (std::vector<gl::PassTime> times = renderer_.timer().collect(); !times.empty()) {
        if (pass_times_.size() == pass_time_history) pass_times_.pop_front();
        pass_times_.push_back(std::move(times));
    }
    renderer_.timer().set_enabled(false);

    if (has_second_render(tools) && !shades_truth(tools)) {
        drew |= renders_[1].draw(renderer_, reduced(comparison_frame(frame_, tools), divisor));
    } else if (!shades_truth(tools)) {
        renders_[1].release(renderer_);
    }
    if (shades_truth(tools)) {
        Frame shaded = frame_;
        const Light* shown = shown_light(frame_);
        if (shown != nullptr && shown->bake != LightBake::all) shaded.traced = traced_;
        renders_[1].draw(renderer_, shaded);
    }
    if (tools.held_slider && tools.slider_effects && !is_traced(frame_.view)) {
        slider_effect_.update(renderer_, renders_[0], reduced(frame_, divisor), *tools.held_slider);
    } else {
        slider_effect_.clear(renderer_);
    }
    if (drew && gl::device().software) {
        gl::finish();
        resolution_.record_frame_time(clock.seconds());
    }
}

void Viewport::update_debug_views(const Tools& tools) {
    const int slot = has_second_render(tools) && point_is_on_the_right_ ? 1 : 0;
    if (const auto drawn = std::pair(renders_[0].draw_count(), renders_[slot].draw_count());
        drawn != debug_draw_counts_) {
        debug_draw_counts_ = drawn;
        inspection_is_current_ = false;
        maps_.clear();
        map_outlines_ = renderer_.map_outlines();
    }
    if (!point_) inspection_.reset();
    if (renders_[0].picture().texture == 0 || renders_[slot].picture().texture == 0) return;
    if (point_ && !inspection_is_current_) {
        inspection_is_current_ = true;
        inspection_ = renderer_.inspect(point_->position, point_->normal, slot);
        inspected_technique_ = (slot == 1 ? comparison_frame(frame_, tools) : frame_).shadow.technique;
    }
    for (auto index = static_cast<int>(maps_.size()); tools.maps && index < std::ssize(map_outlines_); ++index) {
        maps_.push_back(
            {renderer_.map_picture(index, MapPicture::depth), renderer_.map_picture(index, MapPicture::moments)});
    }
}

Viewport::Side Viewport::side_of(const CachedRender& render, std::string label) const {
    return {frame_.view == View::error ? render.error_picture() : render.picture(), std::move(label), render.score()};
}

bool Viewport::shades_truth(const Tools& tools) const {
    return frame_.view == View::shaded && truth_.truth() && (tools.holding_truth || splits_with_truth(tools));
}

Viewport::Side Viewport::truth_side() {
    if (!truth_.truth()) return {renders_[0].picture(), "waiting for rays"};
    return {frame_.view == View::shaded ? renders_[1].picture() : DisplayTexture{reference_.id(), true},
            std::string(compare_with_truth)};
}

double Viewport::shadow_reach() const {
    // The outlines of pages leave levels out. The last cascade may end early, where the scene does.
    const bool has_cascades = !frame_.shadow.uses_pages() && !map_outlines_.empty();
    return has_cascades ? map_outlines_.back().far_depth : frame_.shadow.max_distance;
}

void Viewport::reload_shaders() {
    if (const auto error = recoverable_error_in([&] { renderer_.reload_shaders(); })) {
        return messages_.error("shaders", *error);
    }
    for (CachedRender& render : renders_) render.invalidate();
    messages_.note("shaders", "Reloaded the shaders");
}

void Viewport::inspect_at(dvec2 place, bool on_the_right) {
    truth_.pick(frame_, place, [this, on_the_right, scene = frame_.scene](const std::optional<SeenPoint>& point) {
        if (scene == frame_.scene) point_ = point;
        point_is_on_the_right_ = on_the_right;
        inspection_is_current_ = false;
    });
}

}  // namespace gnomon::viewer
