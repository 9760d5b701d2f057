#pragma once

// Lets Python stop a long call, and tells it how far the call has come.

#include <nanobind/nanobind.h>

#include <atomic>
#include <chrono>
#include <thread>

#include "footplant/options.h"

namespace footplant::python {

/// Python handles signals only in a thread that holds its lock, so the calling thread takes that back now and then.
class Watch {
public:
    /// `progress` is None, or is called with the takes that are done and the number of them all.
    explicit Watch(nanobind::handle progress) : progress_(progress) {}

    /// Does `work` with the interpreter's lock released. If Python raises meanwhile, that is thrown.
    void run(const std::function<void()>& work);

    // These may be called from any thread within `run`. They throw once Python has raised.
    void poll();
    void count_take(int takes);
    /// `pool`, which may be empty, with a `poll` for each item.
    [[nodiscard]] Spread watched(const Spread& pool);

private:
    using Clock = std::chrono::steady_clock;

    /// Does nothing but in the calling thread, and there only if it is time or there is progress to show.
    void visit_python() noexcept;

    nanobind::handle progress_;
    std::thread::id caller_ = std::this_thread::get_id();
    Clock::time_point visited_ = Clock::now();
    std::exception_ptr raised_;
    int shown_ = 0;
    std::atomic<int> done_ = 0;
    std::atomic<int> takes_ = 0;
    std::atomic<bool> is_stopped_ = false;
};

}  // namespace footplant::python
