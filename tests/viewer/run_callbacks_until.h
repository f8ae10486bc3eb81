#pragma once

#include "viewer/jobs/worker.h"

namespace gnomon::test {

/// Plays the window's part until `done` holds. False after a minute.
inline bool deliver_until(viewer::Mailbox& mailbox, const std::function<bool()>& done) {
    for (const Stopwatch clock; clock.seconds() < 60; std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
        mailbox.deliver();
        if (done()) return true;
    }
    return false;
}

}  // namespace gnomon::test
