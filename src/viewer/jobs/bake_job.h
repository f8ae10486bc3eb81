#pragma once

#include "bake/bake.h"
#include "render/frame.h"
#include "viewer/jobs/worker.h"
#include "viewer/messages.h"

namespace gnomon::viewer {

/// Bakes in the background, and again whenever an edit makes the bake stale.
class BakeJob {
public:
    enum class State { baking, finished, stale };

    bool automatic = true;  // Start without being asked, once the bake's input has stopped changing.

    BakeJob(CallbackQueue& callbacks, Messages& messages, std::optional<Path> cache_folder);

    /// Call every frame. `now` is in seconds.
    void update(const BakeInput& wanted, double now);

    void start();

    /// The bake stays stale until `start`, or until its input changes again.
    void cancel();

    State state() const;
    Worker::Status status() const { return baker_.status(); }

    /// Whether it was cancelled or has failed for the present input.
    bool stopped() const { return stopped_; }

    /// Whether `lighting` will still change without further input.
    bool active() const;

    /// The latest result. It may be a preview, stale or null.
    const std::shared_ptr<const BakedLighting>& lighting() const { return lighting_; }

    /// Whether `lighting` is the finished bake of the last update's input.
    bool ready() const;

    /// Gives the frame `lighting`, if that was baked for `wanted`'s meshes. Also sets `mask_is_stale` while a
    /// shadowmask is expected but not yet baked.
    void apply_to(Frame& frame, const BakeInput& wanted) const;

private:
    void forget_bake_of_other_meshes(const BakeInput& wanted);
    bool composition_is_current() const;
    void recompose();

    Messages& messages_;
    std::optional<Path> cache_folder_;
    BakeInput input_;
    Hash key_;
    double start_at_ = 0;
    bool stopped_ = false;

    std::shared_ptr<const Bake> bake_;
    std::optional<Hash> finished_key_;  // Set while `bake_` is a finished one.
    std::shared_ptr<const BakedLighting> lighting_;
    std::shared_ptr<const Bake> composed_bake_;  // What `lighting_` was made from.
    BakeInput composed_input_;

    Worker baker_;
    Worker composer_;
};

}  // namespace gnomon::viewer
