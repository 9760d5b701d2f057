#include "footplant/batch/outcome.h"

#include <algorithm>
#include <cmath>

#include "footplant/report/names.h"

namespace footplant::batch {

ClipSummary summarise(const Result& result) {
    ClipSummary summary{.warnings = result.warnings};
    for (const TakeResult& take : result.takes) {
        int contacts = 0;
        for (const FootResult& foot : take.feet) {
            contacts += count_intervals(foot.toe, take.frames);
        }
        summary.takes.push_back({.name = take.name,
                                 .character = take.character,
                                 .motion = std::string(name_of(take.motion)),
                                 .loop = take.loop,
                                 .frames = take.frames,
                                 .contacts = contacts,
                                 .before = take.before,
                                 .after = take.after,
                                 .changed = take.changed,
                                 .outcome = std::string(name_of(take.outcome)),
                                 .reason = take.reason,
                                 .corrected = take.corrected,
                                 .warnings = take.warnings});
    }
    return summary;
}

std::string_view name_of(Status status) {
    constexpr std::array names = {"done", "up_to_date", "skipped", "excluded", "failed"};
    return names.at(static_cast<std::size_t>(status));
}

bool is_measured(const TakeSummary& take) {
    return !std::isnan(take.before.support) || !std::isnan(take.before.slide) || !take.violations.empty();
}

bool is_over_budget(const Outcome& outcome) {
    const std::vector<TakeSummary>& takes = outcome.summary.takes;
    return std::any_of(takes.begin(), takes.end(), [](const TakeSummary& take) { return !take.violations.empty(); });
}

std::string take_label(const std::string& name, const std::string& character) {
    return character.empty() ? name : name + " / " + character;
}

}  // namespace footplant::batch
