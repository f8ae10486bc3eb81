#pragma once

#include "viewer/files/document.h"
#include "viewer/jobs/bake_job.h"

namespace gnomon::viewer {

/// Runs an export, a comparison or a sweep on a worker thread, one at a time, while the window stays usable.
class OutputJob {
public:
    struct Result {
        std::string message;
        Warnings warnings;
    };

    /// The scene's first camera is the view's.
    using Task = std::function<Result(const OpenScene&, const Progress&)>;

    OutputJob(CallbackQueue& callbacks, Messages& messages) : messages_(messages), worker_(callbacks) {}
    ~OutputJob() { stop_.request_stop(); }

    /// `name` is for messages, such as "export". Throws if another is under way.
    void request(std::string name, Task task);

    /// Takes the scene as soon as its meshes match its settings. The task starts once the viewer's bake rests, so
    /// that it finds that bake in the cache.
    void update(const Document& document, const Camera& camera, const BakeJob& bake);

    /// A running task stops at its next step, and is `active` until then.
    void cancel();

    bool active() const { return task_ || worker_.busy(); }
    bool is_cancelled() const { return stop_.stop_requested(); }
    const std::string& name() const { return name_; }
    Worker::Status status() const;

private:
    void start(const OpenScene& scene);

    Messages& messages_;
    std::string name_;
    Task task_;  // Until it starts.
    std::optional<OpenScene> scene_;
    std::stop_source stop_;  // Not the worker's own, which would drop the news of a task that had just finished.
    Worker worker_;
};

}  // namespace gnomon::viewer
