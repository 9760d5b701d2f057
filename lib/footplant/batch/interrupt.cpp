#include "footplant/batch/interrupt.h"

#include <atomic>
#include <csignal>
#include <initializer_list>
#include <limits>

#include "footplant/io/platform.h"

namespace footplant::batch {
namespace {

/// Far below zero once the process is ending, so that no other thread begins a write in its last moments.
std::atomic<int> active_writes = 0;
std::atomic<int> pending_signal = 0;

void end_if_due() {
    int none = 0;
    if (is_interrupted() && active_writes.compare_exchange_strong(none, std::numeric_limits<int>::min())) {
        end_by_signal(pending_signal);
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
    if (active_writes++ < 0) {
        end_by_signal(pending_signal);
    }
}

WriteGuard::~WriteGuard() {
    --active_writes;
    end_if_due();
}

}  // namespace footplant::batch
