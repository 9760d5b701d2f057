#include "footplant/core/analysis/contacts.h"

namespace footplant {

Flags still_intervals(const Plants& plants, int frames) {
    Flags still(std::max(frames - 1, 0));
    std::ranges::for_each(plants, [&](const Plant& plant) { fill(still, plant.intervals(), true); });
    return still;
}

Stillness stillness_of(const Contacts& contacts, int frames) {
    Stillness stillness;
    for (const FootContacts& foot : contacts) {
        stillness.push_back({{still_intervals(foot.toe, frames), still_intervals(foot.heel, frames)}});
    }
    return stillness;
}

Plants plants_of(const Flags& still, const Signal& costs) {
    Plants plants;
    for (const FrameRange run : runs_of(still)) {
        Plant plant{{run.start, run.end + 1}, 1 / (2 + std::max(sum_over(costs, run) / run.size(), -1.0))};
        // Two plants with no frame between them would be one in any list of frames.
        if (!plants.empty() && plants.back().end == plant.start) {
            const bool earlier_yields = plants.back().size() > plant.size();
            plants.back().end -= earlier_yields ? 1 : 0;
            plant.start += earlier_yields ? 0 : 1;
        }
        if (plant.size() > 1) {
            plants.push_back(plant);
        }
    }
    return plants;
}

Plants plants_within(const Plants& plants, FrameRange frames) {
    Plants result;
    for (const Plant& plant : plants) {
        if (const FrameRange part = overlap(plant, frames); part.size() > 0) {
            result.push_back({{part.start - frames.start, part.end - frames.start}, plant.confidence});
        }
    }
    return result;
}

Flags planted_frames(const Plants& plants, int frames) {
    Flags planted(frames);
    std::ranges::for_each(plants, [&](const Plant& plant) { fill(planted, plant, true); });
    return planted;
}

Flags planted_frames(const FootContacts& foot, int frames) {
    Flags planted = planted_frames(foot.toe, frames);
    std::ranges::for_each(foot.heel, [&](const Plant& plant) { fill(planted, plant, true); });
    return planted;
}

Flags any_planted(const Contacts& contacts, int frames) {
    Flags planted(frames);
    for (const FootContacts& foot : contacts) {
        add_to(planted, planted_frames(foot, frames));
    }
    return planted;
}

bool has_any(const Rests& rests) {
    return !std::ranges::all_of(rests, &Plants::empty);
}

bool has_any(const Contacts& contacts) {
    return std::ranges::any_of(contacts,
                               [](const FootContacts& foot) { return !foot.toe.empty() || !foot.heel.empty(); });
}

}  // namespace footplant
