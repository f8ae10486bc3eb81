#include "viewer/jobs/output_job.h"

#include "workflow/capture.h"

namespace gnomon::viewer {
namespace {

const std::string output_topic = "output";

}  // namespace

void OutputJob::request(std::string name, Task task) {
    if (active()) fail("the {} is still under way; wait for it, or cancel it", name_);
    name_ = std::move(name);
    task_ = std::move(task);
    scene_.reset();
    stop_ = {};
    messages_.clear(output_topic);
}

void OutputJob::update(const Document& document, const Camera& camera, const BakeJob& bake) {
    if (!task_) return;
    if (!scene_ && document.is_loaded()) {
        scene_ = document.resolved();
        scene_->description = seen_from(scene_->description, camera);
    }
    if (scene_ && !bake.active()) start(*scene_);
    if (!task_) scene_.reset();
}

void OutputJob::start(const OpenScene& scene) {
    const auto run = [this, scene, task = std::exchange(task_, {}),
                      stop = stop_.get_token()](const TaskContext& context) {
        try {
            context.post([this, result = task(scene, {context.progress.listener, stop})] {
                messages_.warn(result.warnings);
                messages_.note(output_topic, result.message);
            });
        } catch (const Cancelled&) {
            context.post([this] { messages_.note(output_topic, "Cancelled the " + name_); });
        }
    };
    worker_.start(run, messages_.error_handler(output_topic));
}

void OutputJob::cancel() {
    stop_.request_stop();
    scene_.reset();
    if (std::exchange(task_, {})) messages_.note(output_topic, "Cancelled the " + name_);
}

Worker::Status OutputJob::status() const {
    if (task_) return {"waiting for the bake"};
    Worker::Status now = worker_.status();
    if (is_cancelled()) now.stage = "cancelling";
    return now;
}

}  // namespace gnomon::viewer
