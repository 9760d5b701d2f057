#pragma once

// Work that is shared among the threads of Options::spread, with the same result as on one.

#include <exception>

#include "footplant/core/motion/signal.h"
#include "footplant/options.h"

namespace footplant {

/// Fewer frames than this are not worth a thread, and the poses of this many fit in its cache.
inline constexpr int frames_worth_a_thread = 512;

/// For work within a take of so many frames.
[[nodiscard]] inline Spread spread_within(int frames, const Spread& spread) {
    return frames > frames_worth_a_thread ? spread : Spread();
}

/// For a long loop that cannot be shared. It gives `spread` the chance to stop it.
inline void allow_stop(const Spread& spread) {
    if (spread) {
        spread(1, [](int /*item*/) {});
    }
}

/// Calls `work` with each of 0 to `size` - 1. Of several failures, the first is thrown.
template <typename Work>
void spread_over(int size, const Spread& spread, const Work& work) {
    if (!spread || size < 2) {
        for (int i = 0; i < size; ++i) {
            work(i);
        }
        return;
    }
    std::vector<std::exception_ptr> failures(size);
    spread(size, [&](int i) {
        try {
            work(i);
        } catch (...) {
            failures[i] = std::current_exception();
        }
    });
    for (const std::exception_ptr& failure : failures) {
        if (failure) {
            std::rethrow_exception(failure);
        }
    }
}

template <typename Value, typename Function>
[[nodiscard]] std::vector<Value> tabulate(int size, const Spread& spread, const Function& value_at) {
    std::vector<Value> values(size);
    spread_over(size, spread, [&](int i) { values[i] = value_at(i); });
    return values;
}

/// Calls `work` with stretches of `frames` that are each worth a thread.
template <typename Work>
void spread_frames(FrameRange frames, const Spread& spread, const Work& work) {
    constexpr int stretch = frames_worth_a_thread;
    spread_over((frames.size() + stretch - 1) / stretch, spread, [&](int i) {
        work(FrameRange{frames.start + i * stretch, std::min(frames.start + (i + 1) * stretch, frames.end)});
    });
}

}  // namespace footplant
