#include "footplant/core/analysis/contacts.h"

namespace footplant {

Stillness stillness_of(const Contacts& contacts, int frames) {
    const auto still_intervals = [&](const Plants& plants) {
        Flags still(std::max(frames - 1, 0));
        std::ranges::for_each(plants, [&](const Plant& plant) { fill(still, plant.intervals(), true); });
        return still;
    };
    Stillness stillness;
    for (const FootContacts& foot : contacts) {
        stillness.push_back({{still_intervals(foot.toe), still_intervals(foot.heel)}});
    }
    return stillness;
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

bool has_any(const Contacts& contacts) {
    return std::ranges::any_of(contacts,
                               [](const FootContacts& foot) { return !foot.toe.empty() || !foot.heel.empty(); });
}

}  // namespace footplant
