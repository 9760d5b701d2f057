#include "footplant/contact/contacts.h"

namespace footplant {

std::vector<FrameRange> FootStillness::stances() const {
    return runs_of(tabulate<std::uint8_t>(count(toe), [&](int edge) { return either(edge); }));
}

void FootStillness::release(FrameRange edges) {
    fill(toe, edges, false);
    fill(heel, edges, false);
}

Stillness stillness_of(const Contacts& contacts, int frames) {
    const auto still_edges = [&](const Plants& plants) {
        Flags still(std::max(frames - 1, 0));
        for (const Plant& plant : plants) {
            fill(still, plant.edges(), true);
        }
        return still;
    };
    Stillness stillness;
    for (const FootContacts& foot : contacts) {
        stillness.push_back({{still_edges(foot.toe), still_edges(foot.heel)}});
    }
    return stillness;
}

Flags planted_frames(const Plants& plants, int frames) {
    Flags planted(frames);
    for (const Plant& plant : plants) {
        fill(planted, plant, true);
    }
    return planted;
}

bool has_any(const Contacts& contacts) {
    return std::any_of(contacts.begin(), contacts.end(),
                       [](const FootContacts& foot) { return !foot.toe.empty() || !foot.heel.empty(); });
}

}  // namespace footplant
