#include "app/output/console.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include <array>
#include <cstdlib>
#include <mutex>

#include "app/output/escape.h"
#include "footplant/error.h"
#include "footplant/io/platform.h"

namespace footplant::app {
namespace {

std::string_view environment(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

spdlog::level::level_enum spdlog_level(Level level) {
    constexpr std::array levels = {spdlog::level::debug, spdlog::level::info, spdlog::level::warn, spdlog::level::err};
    return levels.at(static_cast<std::size_t>(level));
}

/// Standard error, where log lines scroll past above the progress bar.
struct Console {
    Console() {
        const auto colour =
            is_interactive && environment("NO_COLOR").empty() ? spdlog::color_mode::always : spdlog::color_mode::never;
        plain.sinks().push_back(std::make_shared<spdlog::sinks::stderr_color_sink_st>(colour));
        plain.set_pattern("%v");
        labelled.sinks().push_back(std::make_shared<spdlog::sinks::stderr_color_sink_st>(colour));
        labelled.set_pattern("%^%l:%$ %v");
    }

    void show_bar(std::string text) {
        if (!text.empty() || !bar.empty()) {
            // With spaces, since not every console of Windows takes escape sequences.
            const std::string line = '\r' + std::string(bar.size(), ' ') + '\r' + text;
            static_cast<void>(std::fwrite(line.data(), 1, line.size(), stderr));
        }
        bar = std::move(text);
    }

    void write(Level level, std::string_view message) {
        spdlog::logger& logger = level >= Level::warning ? labelled : plain;
        if (logger.should_log(spdlog_level(level))) {
            std::string kept = bar;
            show_bar("");
            logger.log(spdlog_level(level), spdlog::string_view_t(printable(message)));
            show_bar(std::move(kept));
        }
    }

    std::mutex mutex;
    bool is_interactive = is_terminal(stderr) && environment("TERM") != "dumb";
    spdlog::logger plain{"plain"};
    spdlog::logger labelled{"labelled"};
    std::string bar;
};

Console& console() {
    static Console instance;
    return instance;
}

}  // namespace

void set_log_level(Level level) {
    console().plain.set_level(spdlog_level(level));
    console().labelled.set_level(spdlog_level(level));
}

void log(Level level, std::string_view message) {
    const std::scoped_lock lock(console().mutex);
    console().write(level, message);
}

void print(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
        throw Error("standard output cannot be written: " + std::generic_category().message(errno));
    }
}

Progress::Progress(std::size_t total)
    : total_(total),
      has_bar_(total > 1 && console().is_interactive && console().plain.should_log(spdlog::level::info)) {
    const std::scoped_lock lock(console().mutex);
    redraw();
}

Progress::~Progress() {
    const std::scoped_lock lock(console().mutex);
    console().show_bar("");
}

void Progress::advance(std::string_view line, bool took_work) {
    const std::scoped_lock lock(console().mutex);
    ++finished_;
    worked_ += took_work ? 1 : 0;
    const bool is_news = took_work && !has_bar_ && total_ > 1;
    console().write(is_news ? Level::progress : Level::detail, fmt::format("[{}/{}] {}", finished_, total_, line));
    redraw();
}

void Progress::redraw() {
    constexpr std::chrono::milliseconds least_pause(50);
    constexpr std::size_t width = 30;
    const Clock::time_point now = Clock::now();
    if (!has_bar_ || now - drawn_ < least_pause) {
        return;
    }
    drawn_ = now;
    const std::string filled(width * finished_ / total_, '#');
    std::string bar = fmt::format("[{:-<{}}] {}/{}", filled, width, finished_, total_);
    if (worked_ > 0) {
        const auto left = std::chrono::ceil<std::chrono::seconds>((now - start_) / worked_ * (total_ - finished_));
        const auto minutes = std::chrono::floor<std::chrono::minutes>(left);
        bar += fmt::format(", {}:{:02} left", minutes.count(), (left - minutes).count());
    }
    console().show_bar(std::move(bar));
}

}  // namespace footplant::app
