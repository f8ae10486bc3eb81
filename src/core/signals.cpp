#include "core/signals.h"

#include <atomic>
#include <csignal>

#include "core/progress.h"

namespace gnomon {
namespace {

std::atomic<int> living_delays = 0;
std::atomic<int> waiting_signal = 0;

/// By the signal itself, so that a shell's loop stops too.
void end_by_signal(int number) {
    std::signal(number, SIG_DFL);
    std::raise(number);
}

void on_termination_signal(int number) {
    std::signal(number, on_termination_signal);  // Windows resets a handler before it calls it.
    waiting_signal = number;
    if (living_delays == 0) end_by_signal(number);
}

void handle_signal(int number) {
    if (std::signal(number, on_termination_signal) == SIG_IGN) std::signal(number, SIG_IGN);
}

}  // namespace

void handle_termination_signals() {
    handle_signal(SIGINT);
    handle_signal(SIGTERM);
#ifdef SIGHUP
    handle_signal(SIGHUP);
#endif
}

SignalDelay::SignalDelay() {
    ++living_delays;
}

SignalDelay::~SignalDelay() {
    if (--living_delays == 0 && waiting_signal != 0) end_by_signal(waiting_signal);
}

void SignalDelay::throw_if_signalled() {
    if (waiting_signal != 0) throw Cancelled();
}

}  // namespace gnomon
