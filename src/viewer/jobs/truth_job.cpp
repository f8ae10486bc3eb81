#include "viewer/jobs/truth_job.h"

#include "scene/lights.h"

namespace gnomon::viewer {
namespace {

const std::string truth_topic = "truth";
constexpr double truth_delay_seconds = 0.15;

auto what_truth_depends_on(const Frame& frame) {
    const Light* sun = find_sun(frame.lights);
    return std::tuple(frame.scene, frame.scene && frame.scene->moving ? frame.time : 0, frame.viewpoint, frame.size,
                      sun != nullptr ? dvec4(sun->direction, sun->size) : dvec4(0));
}

}  // namespace

TruthJob::TruthJob(Mailbox& mailbox, Messages& messages) : messages_(messages), tracer_(mailbox), picker_(mailbox) {}

void TruthJob::update(const Frame& frame, bool wanted, double now) {
    if (what_truth_depends_on(frame) != what_truth_depends_on(frame_)) {
        tracer_.cancel();
        frame_ = frame;
        frame_.baked = nullptr;
        changed_at_ = now;
        truth_ = nullptr;
        complete_ = false;
    }
    if (!wanted) tracer_.cancel();
    due_ = wanted && !complete_ && !tracer_.busy();
    if (due_ && now >= changed_at_ + truth_delay_seconds) start();
}

void TruthJob::start() {
    const auto task = [this, frame = frame_](const Job& job) {
        const auto show = [&](Truth truth, bool complete) {
            job.post([this, complete, shared = std::make_shared<const Truth>(std::move(truth))] {
                // A trace that was started again does not replace a better picture from the time before.
                if (!truth_ || shared->samples >= truth_->samples) truth_ = shared;
                complete_ = complete;
            });
        };
        const auto on_preview = [&](const Truth& preview) { show(preview, false); };
        show(rays_for(frame)->trace(frame, {.progress = job.progress, .on_preview = on_preview}), true);
    };
    tracer_.start(task, [this](const std::string& message) {
        complete_ = true;
        messages_.error(truth_topic, message);
    });
}

void TruthJob::pick(const Frame& frame, dvec2 place, const std::function<void(std::optional<SeenPoint>)>& on_picked) {
    const auto task = [this, frame, place, on_picked](const Job& job) {
        job.post([on_picked, point = rays_for(frame)->pick(frame.viewpoint, place)] { on_picked(point); });
    };
    picker_.start(task, messages_.error_handler(truth_topic));
}

std::shared_ptr<const TruthTracer> TruthJob::rays_for(const Frame& frame) {
    const std::lock_guard lock(rays_mutex_);
    if (!rays_ || !rays_->fits(frame)) rays_ = std::make_shared<const TruthTracer>(frame.scene, frame.time);
    return rays_;
}

}  // namespace gnomon::viewer
