#include "footplant/batch/threads.h"

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>

#include <asio/post.hpp>
#include <asio/thread_pool.hpp>

namespace footplant::batch {
namespace {

/// Items that any thread may take. A helper that comes late finds none, and never touches `work`.
class Items {
public:
    Items(int count, const std::function<void(int)>& work) : count_(count), work_(&work), undone_(count) {}

    void take_all() {
        for (int index = next_++; index < count_; index = next_++) {
            (*work_)(index);
            const std::scoped_lock lock(mutex_);
            if (--undone_ == 0) {
                done_.notify_one();
            }
        }
    }
    void wait() {
        std::unique_lock lock(mutex_);
        done_.wait(lock, [&] { return undone_ == 0; });
    }

private:
    int count_;
    const std::function<void(int)>* work_;
    std::atomic<int> next_ = 0;
    // Not std::latch, which can miss its wake-up and hang for good when GCC 12 builds it for Windows.
    int undone_;
    std::mutex mutex_;
    std::condition_variable done_;
};

}  // namespace

Spread thread_pool(int threads) try {
    const int size = threads > 0 ? threads : static_cast<int>(std::thread::hardware_concurrency());
    if (size < 2) {
        return {};
    }
    return
        [size, pool = std::make_shared<asio::thread_pool>(size - 1)](int count, const std::function<void(int)>& work) {
            const auto items = std::make_shared<Items>(count, work);
            for (int helper = 1; helper < std::min(count, size); ++helper) {
                asio::post(*pool, [items] { items->take_all(); });
            }
            // The caller takes items itself, so it only ever waits for work that is under way.
            items->take_all();
            items->wait();
        };
} catch (const std::system_error&) {
    return {};  // The system gives no threads, so the caller does the work alone.
}

}  // namespace footplant::batch
