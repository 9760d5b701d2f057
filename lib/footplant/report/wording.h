#pragma once

// Outcomes and reasons in words, for the console and the preview.

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <utility>

namespace footplant {

/// By the code that a report has in `outcome` or `reason`.
inline constexpr auto outcome_words = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"cleaned", "Cleaned"},
    {"partly", "Partly cleaned"},
    {"left", "Unchanged"},
    {"nothing_to_gain", "no foot sliding found"},
    {"airborne", "no foot is on the ground"},
    {"would_harm", "a full fix would distort the motion"},
    {"still_slides", "the feet still slide"},
    {"already_cleaned", "already cleaned"},
    {"no_contacts", "no foot contacts found"},
    {"single_pose", "a single pose, not a motion"},
    {"implausible_fps", "the frame rate looks wrong"},
    {"zero_strength", "the strength is set to 0"},
    {"made_worse", "the chosen solver made it worse"},
    {"bad_sample", "the sample has invalid values"},
});

/// As in "Unchanged: no foot sliding found". `reason` may be empty. An unknown code is shown as it is.
[[nodiscard]] inline std::string outcome_text(std::string_view outcome, std::string_view reason) {
    const auto words_for = [](std::string_view code) {
        const auto found = std::ranges::find_if(outcome_words, [&](const auto& entry) { return entry.first == code; });
        return std::string(found == outcome_words.end() ? code : found->second);
    };
    return words_for(outcome) + (reason.empty() ? "" : ": " + words_for(reason));
}

}  // namespace footplant
