#pragma once

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "footplant/result.h"

namespace footplant::batch {

/// A measure that is over its budget.
struct Violation {
    std::string measure;
    std::string unit;
    double value = 0;
    double budget = 0;
    Worst worst;
    std::optional<double> accepted;  ///< What a baseline lets pass.
};

inline constexpr std::array summary_measures = {
    std::pair{"support", &Measures::support}, std::pair{"skate", &Measures::skate}, std::pair{"jerk", &Measures::jerk},
    std::pair{"slide", &Measures::slide}};

/// One character in one take, as the closing summary shows it.
struct TakeSummary {
    std::string name;
    std::string character;
    std::string motion;
    bool loop = false;
    int frames = 0;
    int contacts = 0;  ///< Of all toes.
    Measures before;   ///< Only those of `summary_measures`, as are those of `after`, which has `root_move` too.
    std::optional<Measures> after;
    bool changed = false;
    std::string outcome;
    std::string reason;
    bool corrected = false;
    std::vector<Warning> warnings;
    std::vector<Violation> violations;
};

/// What the cache keeps of a Result, so that a rerun says all that the first run did.
struct ClipSummary {
    std::vector<TakeSummary> takes;
    std::vector<Warning> warnings;
};

enum class Status {
    done,
    up_to_date,
    skipped,   ///< It has no animation or no legs.
    excluded,  ///< Its config says to skip it.
    failed,
};

/// What became of one clip.
struct Outcome {
    Status status = Status::done;
    std::string message;  ///< Why it was skipped, excluded or failed, beginning with a file's name.
    ClipSummary summary;
    std::vector<std::filesystem::path> outputs;     ///< The main one first.
    std::vector<std::filesystem::path> companions;  ///< Files that were read as part of the clip.
    std::string printout;                           ///< For standard output.
};

/// The two parts of an interval over the seam of a loop of `frames` count as one.
template <typename Intervals>
[[nodiscard]] int count_intervals(const Intervals& intervals, int frames) {
    return static_cast<int>(std::count_if(intervals.begin(), intervals.end(), [frames](const Interval& interval) {
        return !interval.wraps || interval.start > 0 || interval.end == frames;
    }));
}

[[nodiscard]] ClipSummary summarise(const Result& result);

[[nodiscard]] std::string_view name_of(Status status);

/// Whether its sliding could be measured at all. That of a take in the air cannot.
[[nodiscard]] bool is_measured(const TakeSummary& take);

[[nodiscard]] bool is_over_budget(const Outcome& outcome);

/// The take's name, with the character's if it has one.
[[nodiscard]] std::string take_label(const std::string& name, const std::string& character);

}  // namespace footplant::batch
