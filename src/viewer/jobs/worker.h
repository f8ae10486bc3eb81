// Worker threads. They return results as callbacks that run on the main thread, so the rest needs no locks.
#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "core/progress.h"

namespace gnomon::viewer {

using Callback = std::function<void()>;

/// Callbacks that any thread may post, and the main thread runs.
class CallbackQueue {
public:
    /// `wake` is called from the posting thread, to end the window's wait for events.
    explicit CallbackQueue(Callback wake = {}) : wake_(std::move(wake)) {}

    void post(Callback callback);

    /// Runs what was posted, in order. Returns whether there was anything.
    bool run_pending();

private:
    Callback wake_;
    std::mutex mutex_;
    std::vector<Callback> pending_;
};

/// What a running task uses to report progress, notice cancellation and return results.
struct TaskContext {
    Progress progress;
    std::function<void(Callback)> post;  // Runs it on the main thread, unless the task is cancelled by then.
};

/// A thread that runs the latest task it was given. Only the destructor blocks.
class Worker {
public:
    using Task = std::function<void(const TaskContext&)>;
    using FailureHandler = std::function<void(const std::string& message)>;

    struct Status {
        std::string stage;
        double fraction = 0;
    };

    explicit Worker(CallbackQueue& callbacks);
    ~Worker();

    /// Cancels the previous task. If `task` throws, `on_failure` gets the message on the main thread.
    void start(Task task, const FailureHandler& on_failure);
    void cancel();

    /// True from `start` until all of the task's callbacks have run, or it is cancelled.
    bool busy() const { return busy_; }
    Status status() const;

private:
    TaskContext context_for(const std::stop_token& stop, const FailureHandler& on_failure);
    void run_tasks(const std::stop_token& closing);

    CallbackQueue& callbacks_;
    bool busy_ = false;
    std::stop_source stop_;

    mutable std::mutex mutex_;  // Guards `next_task_` and `status_`.
    std::condition_variable_any has_work_;
    Callback next_task_;
    Status status_;
    std::jthread thread_;
};

}  // namespace gnomon::viewer
