#include "viewer/jobs/worker.h"

#include <utility>

#include "viewer/recoverable.h"

namespace gnomon::viewer {

void CallbackQueue::post(Callback callback) {
    {
        const std::lock_guard lock(mutex_);
        pending_.push_back(std::move(callback));
    }
    if (wake_) wake_();
}

bool CallbackQueue::run_pending() {
    std::unique_lock lock(mutex_);
    const std::vector<Callback> pending = std::exchange(pending_, {});
    lock.unlock();
    for (const Callback& callback : pending) callback();
    return !pending.empty();
}

Worker::Worker(CallbackQueue& callbacks)
    : callbacks_(callbacks), thread_([this](const std::stop_token& closing) { run_tasks(closing); }) {}

Worker::~Worker() {
    cancel();
}

void Worker::start(Task task, const FailureHandler& on_failure) {
    cancel();
    stop_ = {};
    busy_ = true;
    const std::lock_guard lock(mutex_);
    status_ = {};
    next_task_ = [this, context = context_for(stop_.get_token(), on_failure), task = std::move(task), on_failure] {
        // That includes Cancelled, but a cancelled task's posts are dropped.
        if (const auto error = recoverable_error_in([&] { task(context); }))
            context.post([on_failure, message = *error] { on_failure(message); });
        context.post([this] { busy_ = false; });
    };
    has_work_.notify_one();
}

void Worker::cancel() {
    stop_.request_stop();
    busy_ = false;
    const std::lock_guard lock(mutex_);
    next_task_ = nullptr;
}

Worker::Status Worker::status() const {
    const std::lock_guard lock(mutex_);
    return status_;
}

TaskContext Worker::context_for(const std::stop_token& stop, const FailureHandler& on_failure) {
    const auto listener = [this, stop](std::string_view stage, double fraction) {
        const std::lock_guard lock(mutex_);
        if (!stop.stop_requested()) status_ = {std::string(stage), fraction};
    };
    const auto post = [this, stop, on_failure](Callback callback) {
        callbacks_.post([stop, on_failure, callback = std::move(callback)] {
            if (stop.stop_requested()) return;
            if (const auto error = recoverable_error_in(callback)) on_failure(*error);
        });
    };
    return {{listener, stop}, post};
}

void Worker::run_tasks(const std::stop_token& closing) {
    while (true) {
        std::unique_lock lock(mutex_);
        if (!has_work_.wait(lock, closing, [this] { return next_task_ != nullptr; })) return;
        const Callback work = std::exchange(next_task_, nullptr);
        lock.unlock();
        work();
    }
}

}  // namespace gnomon::viewer
