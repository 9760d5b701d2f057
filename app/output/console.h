#pragma once

// Results go to standard output; logs and progress go to standard error. All of it may be called from any thread.

#include <chrono>
#include <cstddef>
#include <string_view>

namespace footplant::app {

enum class Level { detail, progress, warning, error };

/// Messages below `level` are dropped. At the start it is Level::progress.
void set_log_level(Level level);

/// Logs `message` as one line, with any control characters in it spelled out.
void log(Level level, std::string_view message);

/// Writes to standard output. Throws Error if that fails.
void print(std::string_view text);

/// Shows how far a batch has come: a bar with the time left on a terminal, and a line per clip elsewhere.
class Progress {
public:
    explicit Progress(std::size_t total);
    ~Progress();
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;

    /// Counts a clip as finished. Unless it `took_work`, it says nothing about the time left, and its line is a detail.
    void advance(std::string_view line, bool took_work);

private:
    using Clock = std::chrono::steady_clock;

    void redraw();

    std::size_t total_;
    std::size_t finished_ = 0;
    std::size_t worked_ = 0;
    bool has_bar_;
    Clock::time_point start_ = Clock::now();
    Clock::time_point drawn_;
};

}  // namespace footplant::app
