#pragma once

// A choice is made by a weighted sum of cues, and explained by those that clearly hold.

#include <string>
#include <vector>

namespace footplant::rig {

struct Cue {
    template <typename Strength>
    Cue(double its_weight, Strength its_strength, const char* its_clause = "")
        : weight(its_weight), strength(static_cast<double>(its_strength)), clause(its_clause) {}

    double weight;       ///< Negative for a cue that speaks against the choice.
    double strength;     ///< A measure, or a truth as 0 or 1.
    const char* clause;  ///< How a report says that it holds.
};

/// 0 up to `low`, 1 from `high`, and linear between.
[[nodiscard]] inline double ramp(double value, double low, double high) {
    return value <= low ? 0 : value >= high ? 1 : (value - low) / (high - low);
}

[[nodiscard]] inline double score_of(const std::vector<Cue>& cues) {
    double score = 0;
    for (const Cue& cue : cues) {
        score += cue.weight * cue.strength;
    }
    return score;
}

/// "a", "a and b" or "a, b and c".
[[nodiscard]] std::string listed(const std::vector<std::string>& items);

/// The clauses of the cues that clearly hold, listed.
[[nodiscard]] std::string clauses_of(const std::vector<Cue>& cues);

}  // namespace footplant::rig
