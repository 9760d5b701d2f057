#include "footplant/core/verify/warnings.h"

namespace footplant {
namespace {

struct Wording {
    const char* code;
    const char* cost;  ///< What holding a foot does.
};

/// By Harm::Kind.
constexpr std::array<Wording, 11> wordings = {{
    {"out_of_reach", "takes a crouch"},
    {"pose_limit", "changes the pose too much"},
    {"stylised_cycle", "moves a joint by over 10 cm"},
    {"gave_way", "makes the feet that bear the body slide more"},
    {"gave_way", "makes the toes skate more"},
    {"gave_way", "makes the feet jerk"},
    {"gave_way", "makes a knee pop"},
    {"pose_limit", "moves a leg too far"},
    {"out_of_reach", "takes a crouch"},
    {"gave_way", "moves the pelvis past --max-root-move"},
    {"gave_way", "widens the seam of the cycle"},
}};

Warning warning_for(const Harm& harm, const Character& character, const std::string& outcome) {
    const Wording& wording = wordings.at(static_cast<std::size_t>(harm.kind));
    const std::string foot = harm.leg == Harm::every_leg ? "" : character.legs[harm.leg].name;
    return {wording.code,
            (foot.empty() ? "holding the feet " : "holding the " + foot + " foot ") + wording.cost + outcome,
            harm.frames.start, harm.frames.end, foot};
}

}  // namespace

std::vector<Warning> warnings_of_harm(const std::vector<Harm>& harms, const std::vector<Harm>& breaches,
                                      const Character& character) {
    std::vector<Warning> warnings;
    const auto warn = [&](const Harm& harm) {
        warnings.push_back(warning_for(harm, character, "; --solver direct avoids this"));
    };
    std::ranges::for_each(harms, warn);
    for (auto breach = breaches.begin(); breach != breaches.end(); ++breach) {
        if (std::ranges::find(breaches, breach->kind, &Harm::kind) == breach) {
            warn(*breach);
            warnings.back().code = "made_worse";
        }
    }
    return warnings;
}

std::vector<Warning> warnings_of_concessions(const std::vector<Harm>& causes, const std::vector<Signal>& kept,
                                             const Character& character) {
    constexpr double whole = 0.99;
    std::vector<Warning> warnings;
    for (int leg = 0; leg < count(kept); ++leg) {
        const Signal& shares = kept[leg];
        for (const FrameRange run : runs_where(count(shares), [&](int i) { return shares[i] < whole; })) {
            const Harm& cause =
                std::ranges::max(causes, {}, [&](const Harm& one) { return overlap(one.frames, run).size(); });
            const bool is_left = std::ranges::max(slice(shares, run)) == 0;
            warnings.push_back(warning_for({cause.kind, leg, run}, character,
                                           is_left ? ", so it is left as it is" : ", so it slides a little"));
        }
    }
    return warnings;
}

}  // namespace footplant
