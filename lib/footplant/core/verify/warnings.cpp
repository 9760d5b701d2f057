#include "footplant/core/verify/warnings.h"

namespace footplant {
namespace {

struct Wording {
    const char* code;
    const char* cost;  ///< What holding a foot does.
};

/// By Limit.
constexpr std::array<Wording, 15> wordings = {{
    {"gave_way", "puts a sole into the floor"},
    {"gave_way", "shortens a step"},
    {"gave_way", "makes a resting hand, knee, elbow or seat slide more"},
    {"gave_way", "makes the feet that bear the body slide more"},
    {"gave_way", "makes the toes skate more"},
    {"gave_way", "makes the feet jerk"},
    {"gave_way", "makes the body jump"},
    {"gave_way", "makes a knee pop"},
    {"gave_way", "makes a joint move too fast"},
    {"pose_limit", "changes the pose too much"},
    {"stylised_cycle", "moves a joint by over 10 cm"},
    {"out_of_reach", "takes a crouch"},
    {"gave_way", "moves the pelvis past --max-root-move"},
    {"gave_way", "shortens the reach of the body"},
    {"gave_way", "widens the seam of the cycle"},
}};

Warning warning_for(const Harm& harm, const Character& character, int start, const std::string& outcome) {
    const Wording& wording = wordings.at(static_cast<std::size_t>(harm.limit));
    // The legs are followed by the trunk, and then the arms.
    const int arm = harm.limb - count(character.legs) - 1;
    const std::string foot = harm.limb == Harm::every_limb || arm >= 0 ? "" : character.legs[harm.limb].name;
    const std::string held = arm >= 0 ? character.arms[arm].name + " hand " : foot.empty() ? "feet " : foot + " foot ";
    return {
        wording.code,
        "holding the " + held + (arm >= 0 && harm.limit == Limit::pop ? "makes an elbow pop" : wording.cost) + outcome,
        start + harm.frames.start, start + harm.frames.end, foot};
}

}  // namespace

std::vector<Warning> warnings_of_breaches(const std::vector<Harm>& breaches, const Character& character, int start) {
    std::vector<Warning> warnings;
    for (auto breach = breaches.begin(); breach != breaches.end(); ++breach) {
        if (std::ranges::find(breaches, breach->limit, &Harm::limit) == breach) {
            warnings.push_back(warning_for(*breach, character, start, "; --solver direct avoids this"));
            warnings.back().code = "made_worse";
        }
    }
    return warnings;
}

Warning warning_of_giving_way(const Harm& harm, const SegmentAnalysis& segment, const Character& character,
                              Shortfall shortfall) {
    constexpr std::array outcomes = {", so heights are left as they are", ", so some slide is left",
                                     ", so it is left as it is"};
    Warning warning =
        warning_for(harm, character, segment.part.frames.start, outcomes.at(static_cast<std::size_t>(shortfall)));
    if (segment.motion == Motion::in_place && segment.loop.exists()) {
        warning.code = "stylised_cycle";
    }
    return warning;
}

}  // namespace footplant
