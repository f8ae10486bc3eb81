#pragma once

#include "viewer/jobs/worker.h"

namespace gnomon::test {

/// Runs posted callbacks, as the main loop does, until `done` holds. Returns false if it hangs for a minute.
inline bool run_callbacks_until(viewer::CallbackQueue& callbacks, const std::function<bool()>& done) {
    for (const Stopwatch clock; clock.seconds() < 60; std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
        callbacks.run_pending();
        if (done()) return true;
    }
    return false;
}

}  // namespace gnomon::test
