#include "app/batch/interrupt.h"

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace footplant::app {
namespace {

std::atomic<int> active_writes = 0;
std::atomic<int> pending_signal = 0;

/// Ends by the signal itself, so that the shell or the build tool above sees an interrupt and stops too.
void end_if_due() {
    if (const int signal = pending_signal; signal != 0 && active_writes == 0) {
        static_cast<void>(std::signal(signal, SIG_DFL));
        static_cast<void>(std::raise(signal));
    }
}

void on_interrupt(int signal) {
    pending_signal = signal;
    end_if_due();
}

}  // namespace

void handle_interrupts() {
    for (const int signal : {SIGINT, SIGTERM}) {
        // A shell starts a background job with Ctrl-C ignored, and that is to stay so.
        if (std::signal(signal, on_interrupt) == SIG_IGN) {
            static_cast<void>(std::signal(signal, SIG_IGN));
        }
    }
}

bool is_interrupted() {
    return pending_signal != 0;
}

WriteGuard::WriteGuard() {
    ++active_writes;
}

WriteGuard::~WriteGuard() {
    --active_writes;
    end_if_due();
}

}  // namespace footplant::app
