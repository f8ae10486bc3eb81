#pragma once

#include "measure/truth.h"
#include "viewer/jobs/worker.h"
#include "viewer/messages.h"

namespace gnomon::viewer {

/// Traces the true shadows of what is on screen, and finds the surface under a click.
class TruthJob {
public:
    TruthJob(CallbackQueue& callbacks, Messages& messages);

    /// Call every frame. Tracing starts once the view has come to rest, and stops when it is not `wanted`.
    void update(const Frame& frame, bool wanted, double now);

    /// Of the last update's view, ever better; null until the first rays are in.
    const std::shared_ptr<const Truth>& truth() const { return truth_; }

    bool active() const { return due_ || tracer_.busy() || picker_.busy(); }
    bool due() const { return due_; }
    bool tracing() const { return tracer_.busy(); }
    double fraction() const { return tracer_.status().fraction; }

    /// `place` runs from -1 to 1 over the picture, with y up.
    void pick(const Frame& frame, dvec2 place, const std::function<void(std::optional<SeenPoint>)>& on_picked);

private:
    std::shared_ptr<const TruthTracer> tracer_for(const Frame& frame);
    void start();

    Messages& messages_;
    Frame frame_;
    double changed_at_ = 0;
    bool complete_ = false;  // Or failed: there is nothing more to do for `frame_`.
    bool due_ = false;
    std::shared_ptr<const Truth> truth_;

    std::mutex ray_scene_mutex_;
    std::shared_ptr<const TruthTracer> ray_scene_;  // Shared by both workers, and kept when they are cancelled.
    Worker tracer_;
    Worker picker_;
};

}  // namespace gnomon::viewer
