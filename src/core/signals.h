// Ctrl+C, SIGTERM and SIGHUP end the program at once, except while it has temporary files to remove.
#pragma once

namespace gnomon {

/// Call once, at the start. A signal that the parent process ignores stays ignored.
void handle_termination_signals();

/// While one of these lives, such a signal waits. It takes its effect when the last one is destroyed.
class SignalDelay {
public:
    SignalDelay();
    ~SignalDelay();
    SignalDelay(const SignalDelay&) = delete;
    SignalDelay& operator=(const SignalDelay&) = delete;

    /// Throws Cancelled if a signal is waiting, so that unwinding cleans up and then ends the program.
    static void throw_if_signalled();
};

}  // namespace gnomon
