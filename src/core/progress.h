#pragma once

#include <chrono>
#include <exception>
#include <functional>
#include <stop_token>
#include <string_view>

namespace gnomon {

struct Cancelled : std::exception {};

/// How long work tells where it is, and learns that it should stop.
struct Progress {
    std::function<void(std::string_view stage, double fraction)> listener;  // May be called from any thread.
    std::stop_token stop;

    /// `fraction` is of the whole job. Throws Cancelled once a stop was asked for.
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
