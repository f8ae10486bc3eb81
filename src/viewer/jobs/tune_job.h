#pragma once

#include "measure/tune.h"
#include "viewer/jobs/bake_job.h"
#include "workflow/open_scene.h"

namespace gnomon::viewer {

/// Runs the search for the best biases. It draws one picture per frame, so that the window stays responsive.
class TuneJob {
public:
    enum class Scope { view, all_cameras };

    struct Outcome {
        Scope scope = Scope::view;
        TuneResult result;
        ShadowSettings before, after;
    };

    explicit TuneJob(Messages& messages) : messages_(messages) {}

    /// The search begins once the bake is finished.
    void request(Scope scope);
    void reset();

    /// `view` is the frame that the score on screen is for, from `camera`. Returns the tuned settings once, when the
    /// search ends.
    std::optional<ShadowSettings> update(const OpenScene& open, const Camera& camera, const Frame& view, BakeJob& bake,
                                         Renderer& renderer, int slot);

    bool active() const { return requested_; }
    bool waits_for_bake() const { return requested_ && !tuner_; }
    double fraction() const { return tuner_ ? tuner_->progress() : 0; }
    const std::optional<Outcome>& outcome() const { return outcome_; }

private:
    void begin(const OpenScene& open, const Camera& camera, const Frame& view, BakeJob& bake);

    Messages& messages_;
    Scope scope_ = Scope::view;
    bool requested_ = false;
    bool bake_was_requested_ = false;
    SceneDescription before_;
    std::unique_ptr<Tuner> tuner_;
    std::optional<Outcome> outcome_;
};

}  // namespace gnomon::viewer
