#include "watch.h"

namespace footplant::python {
namespace {

/// Not an Error, which would be taken for a fault of one sample.
class Stopped : public std::exception {};

}  // namespace

void Watch::run(const std::function<void()>& work) {
    try {
        const nanobind::gil_scoped_release unlocked;
        work();
        visit_python();
    } catch (...) {
        if (!raised_) {
            throw;
        }
    }
    if (raised_) {
        std::rethrow_exception(raised_);
    }
}

void Watch::visit_python() noexcept {
    // To take the lock from a busy thread costs 5 ms.
    constexpr std::chrono::milliseconds interval(100);
    if (std::this_thread::get_id() != caller_ || is_stopped_) {
        return;
    }
    const int done = done_;
    const bool shows = done > shown_ && !progress_.is_none();
    if (!shows && Clock::now() - visited_ < interval) {
        return;
    }
    const nanobind::gil_scoped_acquire locked;
    try {
        if (PyErr_CheckSignals() != 0) {
            throw nanobind::python_error();
        }
        if (shows) {
            progress_(shown_ = done, takes_.load());
        }
    } catch (...) {
        raised_ = std::current_exception();
        is_stopped_ = true;
    }
    visited_ = Clock::now();
}

void Watch::poll() {
    visit_python();
    if (is_stopped_) {
        throw Stopped();
    }
}

void Watch::count_take(int takes) {
    takes_ = takes;
    ++done_;
    poll();
}

Spread Watch::watched(const Spread& pool) {
    return [this, pool](int count, const std::function<void(int)>& work) {
        const auto unless_stopped = [&](int item) {
            visit_python();
            if (!is_stopped_) {
                work(item);
            }
        };
        if (pool) {
            pool(count, unless_stopped);
        }
        for (int item = 0; item < count && !pool; ++item) {
            unless_stopped(item);
        }
        poll();
    };
}

}  // namespace footplant::python
