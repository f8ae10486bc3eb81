#include "viewer/jobs/worker.h"

#include <utility>

namespace gnomon::viewer {

void Mailbox::post(Callback callback) {
    {
        const std::lock_guard lock(mutex_);
        letters_.push_back(std::move(callback));
    }
    if (wake_) wake_();
}

bool Mailbox::deliver() {
    std::unique_lock lock(mutex_);
    const std::vector<Callback> letters = std::exchange(letters_, {});
    lock.unlock();
    for (const Callback& letter : letters) letter();
    return !letters.empty();
}

Worker::Worker(Mailbox& mailbox)
    : mailbox_(mailbox), thread_([this](const std::stop_token& closing) { serve(closing); }) {}

Worker::~Worker() {
    cancel();
}

void Worker::start(Task task, FailureHandler on_failure) {
    cancel();
    stop_ = {};
    busy_ = true;
    const std::lock_guard lock(mutex_);
    status_ = {};
    next_ = [this, job = job_for(stop_.get_token()), task = std::move(task), on_failure = std::move(on_failure)] {
        try {
            task(job);
        } catch (const std::exception& error) {  // Cancelled too, whose post is dropped.
            job.post([on_failure, message = std::string(error.what())] { on_failure(message); });
        }
        job.post([this] { busy_ = false; });
    };
    has_work_.notify_one();
}

void Worker::cancel() {
    stop_.request_stop();
    busy_ = false;
    const std::lock_guard lock(mutex_);
    next_ = nullptr;
}

Worker::Status Worker::status() const {
    const std::lock_guard lock(mutex_);
    return status_;
}

Job Worker::job_for(const std::stop_token& stop) {
    const auto listener = [this, stop](std::string_view stage, double fraction) {
        const std::lock_guard lock(mutex_);
        if (!stop.stop_requested()) status_ = {std::string(stage), fraction};
    };
    const auto post = [this, stop](Callback callback) {
        mailbox_.post([stop, callback = std::move(callback)] {
            if (!stop.stop_requested()) callback();
        });
    };
    return {{listener, stop}, post};
}

void Worker::serve(const std::stop_token& closing) {
    while (true) {
        std::unique_lock lock(mutex_);
        if (!has_work_.wait(lock, closing, [this] { return next_ != nullptr; })) return;
        const Callback work = std::exchange(next_, nullptr);
        lock.unlock();
        work();
    }
}

}  // namespace gnomon::viewer
