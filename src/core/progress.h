#pragma once

#include <chrono>
#include <exception>
#include <functional>
#include <stop_token>
#include <string_view>

namespace gnomon {

/// Unwinds work that was asked to stop.
struct Cancelled : std::exception {};

/// Passed to long-running work, which reports its progress and checks for cancellation through it.
struct Progress {
    std::function<void(std::string_view stage, double fraction)> listener;  // May be called from any thread.
    std::stop_token stop;

    /// `fraction` is 0..1, of the whole job. Throws Cancelled if a stop was requested.
    void report(std::string_view stage, double fraction) const {
        throw_if_cancelled();
        if (listener) listener(stage, fraction);
    }
    void throw_if_cancelled() const {
        if (stop.stop_requested()) throw Cancelled();
    }
};

class Stopwatch {
public:
    double seconds() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count(); }

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace gnomon
