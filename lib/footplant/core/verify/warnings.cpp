#include "footplant/core/verify/warnings.h"

namespace footplant {
namespace {

struct Wording {
    const char* code;
    const char* defect;  ///< What locking a foot would cause.
};

/// By Limit.
constexpr std::array<Wording, 15> wordings = {{
    {"gave_way", "floor penetration"},
    {"gave_way", "a shortened step"},
    {"gave_way", "more sliding of a resting hand, knee, elbow or seat"},
    {"gave_way", "more sliding of the supporting foot"},
    {"gave_way", "more sliding of the toes near the floor"},
    {"gave_way", "jerky foot motion"},
    {"gave_way", "a jolt of the body"},
    {"gave_way", "a knee pop"},
    {"gave_way", "a joint to move too fast"},
    {"pose_limit", "too large a change of pose"},
    {"stylised_cycle", "a joint to move by more than 10 cm"},
    {"out_of_reach", "a crouch"},
    {"gave_way", "the pelvis to move further than --max-root-move"},
    {"gave_way", "a shortened lunge or sway"},
    {"gave_way", "a wider gap at the loop seam"},
}};

/// "locking the left foot", `verb`, the defect, and `ending`.
Warning warning_for(const Violation& violation, const Character& character, int start, const char* verb,
                    const std::string& ending) {
    const Wording& wording = wordings.at(static_cast<std::size_t>(violation.limit));
    // The legs are followed by the trunk, and then the arms.
    const int arm = violation.limb - count(character.legs) - 1;
    const std::string foot =
        violation.limb == Violation::every_limb || arm >= 0 ? "" : character.legs[violation.limb].name;
    const std::string held = arm >= 0 ? character.arms[arm].name + " hand " : foot.empty() ? "feet " : foot + " foot ";
    return {wording.code,
            "locking the " + held + verb +
                (arm >= 0 && violation.limit == Limit::pop ? "an elbow pop" : wording.defect) + ending,
            start + violation.frames.start, start + violation.frames.end, foot};
}

}  // namespace

std::vector<Warning> warnings_of_violations(const std::vector<Violation>& violations, const Character& character,
                                            int start) {
    std::vector<Warning> warnings;
    for (auto violation = violations.begin(); violation != violations.end(); ++violation) {
        if (std::ranges::find(violations, violation->limit, &Violation::limit) == violation) {
            warnings.push_back(
                warning_for(*violation, character, start, "caused ", "; use --solver direct to avoid this"));
            warnings.back().code = "made_worse";
        }
    }
    return warnings;
}

Warning warning_of_shortfall(const Violation& violation, const SegmentAnalysis& segment, const Character& character,
                             Shortfall shortfall) {
    constexpr std::array outcomes = {", so heights were not corrected", ", so some sliding remains",
                                     ", so these frames are unchanged"};
    const std::string advice = violation.limit == Limit::root_move ? "; raise that limit to allow it"
                                                                   : "; check the contacts there with --preview";
    Warning warning = warning_for(violation, character, segment.part.frames.start, "would cause ",
                                  outcomes.at(static_cast<std::size_t>(shortfall)) + advice);
    if (segment.motion == Motion::in_place && segment.loop.exists()) {
        warning.code = "stylised_cycle";
    }
    return warning;
}

}  // namespace footplant
