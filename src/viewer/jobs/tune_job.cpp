#include "viewer/jobs/tune_job.h"

#include <algorithm>

#include "viewer/recoverable.h"

namespace gnomon::viewer {
namespace {

auto shadow_inputs_of(const SceneDescription& description) {
    return std::tie(description.shadow, description.shadowmask, description.lights, description.models);
}

}  // namespace

void TuneJob::request(Scope scope) {
    reset();
    scope_ = scope;
    requested_ = true;
}

void TuneJob::reset() {
    requested_ = bake_was_requested_ = false;
    tuner_.reset();
    outcome_.reset();
}

void TuneJob::begin(const OpenScene& open, const Camera& camera, const Frame& view, BakeJob& bake) {
    if (!bake.ready()) {
        if (bake_was_requested_ && bake.stopped()) return reset();
        const bool starts_by_itself = bake.automatic && !bake.stopped();
        if (bake.state() == BakeJob::State::stale && !starts_by_itself) bake.start();
        bake_was_requested_ = true;
        return;
    }
    before_ = open.description;
    if (scope_ == Scope::view) {
        tuner_ = std::make_unique<Tuner>(std::vector{view}, &Score::error, TuneSize::full);
        return;
    }
    std::vector<Camera> cameras = open.description.cameras;
    if (std::ranges::count(cameras, camera) == 0) cameras.push_back(camera);
    std::vector<Frame> frames;
    for (const Camera& each : cameras) {
        frames.push_back(frame_of(open.description, open.scene, open.sky, each));
        frames.back().baked = bake.lighting();
    }
    tuner_ = std::make_unique<Tuner>(std::move(frames));
}

std::optional<ShadowSettings> TuneJob::update(const OpenScene& open, const Camera& camera, const Frame& view,
                                              BakeJob& bake, Renderer& renderer, int slot) {
    if (!requested_) return {};
    bool finished = false;
    const auto error = recoverable_error_in([&] {
        if (!tuner_) begin(open, camera, view, bake);
        if (tuner_ && shadow_inputs_of(open.description) != shadow_inputs_of(before_)) {
            messages_.note("tune", "Tuning stopped, since the scene or its shadow settings changed");
            reset();
        }
        finished = tuner_ && !tuner_->step(renderer, slot);
    });
    if (error) {
        messages_.error("tune", *error);
        reset();
    }
    if (!finished) return {};
    const TuneResult result = tuner_->result();
    reset();
    outcome_ = {scope_, result, before_.shadow, with_biases(before_.shadow, result.biases_after)};
    messages_.note("tune", fmt::format("Tuned: the {} went from {:.2f}% to {:.2f}%",
                                       scope_ == Scope::view ? "error in this view" : "mean error over all cameras",
                                       result.before.error, result.after.error));
    return outcome_->after;
}

}  // namespace gnomon::viewer
