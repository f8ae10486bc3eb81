#pragma once

#include "measure/truth.h"
#include "viewer/jobs/worker.h"
#include "viewer/messages.h"

namespace gnomon::viewer {

/// Ray-traces the ground-truth shadows of the view in the background, and picks the surface under a click.
class TruthJob {
public:
    TruthJob(CallbackQueue& callbacks, Messages& messages);

    /// Call every frame. Tracing starts once the view is still, and stops when it is not `wanted`.
    void update(const Frame& frame, bool wanted, double now);

    /// For the last update's view. Null until the first preview; it is then refined progressively.
    const std::shared_ptr<const Truth>& truth() const { return truth_; }

    bool active() const { return due_ || tracer_.busy() || picker_.busy(); }
    bool due() const { return due_; }
    bool tracing() const { return tracer_.busy(); }
    double fraction() const { return tracer_.status().fraction; }

    /// `place` is in normalised device coordinates.
    void pick(const Frame& frame, dvec2 place, const std::function<void(std::optional<SeenPoint>)>& on_picked);

private:
    std::shared_ptr<const TruthTracer> tracer_for(const Frame& frame);
    void start();

    Messages& messages_;
    Frame frame_;
    double changed_at_ = 0;
    bool complete_ = false;  // Also set on failure, so that `frame_` is not traced again.
    bool due_ = false;
    std::shared_ptr<const Truth> truth_;

    std::mutex ray_scene_mutex_;
    std::shared_ptr<const TruthTracer> ray_scene_;  // Shared by both workers, and kept when they are cancelled.
    Worker tracer_;
    Worker picker_;
};

}  // namespace gnomon::viewer
