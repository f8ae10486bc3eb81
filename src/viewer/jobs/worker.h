// Background work. Results come back as callbacks on the window's thread, so nothing else needs a lock.
#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "core/progress.h"

namespace gnomon::viewer {

using Callback = std::function<void()>;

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

/// What a running task is given.
struct TaskContext {
    Progress progress;
    std::function<void(Callback)> post;  // What a cancelled job posts is dropped.
};

/// A thread that runs the latest task it was given. Only its destruction waits for it.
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

    /// Cancels the task before it.
    void start(Task task, FailureHandler on_failure);
    void cancel();

    /// From `start` until all that the task posted is delivered, or it is cancelled.
    bool busy() const { return busy_; }
    Status status() const;

private:
    TaskContext context_for(const std::stop_token& stop);
    void run_tasks(const std::stop_token& closing);

    CallbackQueue& callbacks_;
    bool busy_ = false;
    std::stop_source stop_;

    mutable std::mutex mutex_;  // Guards `next_` and `status_`.
    std::condition_variable_any has_work_;
    Callback next_task_;
    Status status_;
    std::jthread thread_;
};

}  // namespace gnomon::viewer
