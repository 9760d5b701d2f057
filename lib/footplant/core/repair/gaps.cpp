#include "footplant/core/repair/gaps.h"

namespace footplant {
namespace {

/// In seconds. What a joint does in a longer gap is unknown.
constexpr double longest_fill = 0.4;

/// One for each run of frames in which any of `gaps` is, which names the first of its joints.
void warn_of_gaps(std::vector<Warning>& warnings, const Skeleton& skeleton, std::vector<Gap> gaps, const char* code,
                  const std::string& ending) {
    std::ranges::stable_sort(gaps, {}, &Gap::start);
    for (auto first = gaps.begin(); first != gaps.end();) {
        int end = first->end;
        const auto last = std::find_if(first, gaps.end(), [&](const Gap& gap) {
            end = gap.start > end ? end : std::max(end, gap.end);
            return gap.start > end;
        });
        const bool is_alone = std::all_of(first, last, [&](const Gap& gap) { return gap.joint == first->joint; });
        warnings.push_back(
            {code,
             "there is a gap in joint '" + skeleton[first->joint].name + (is_alone ? "'" : "' and others") + ending,
             first->start, end});
        first = last;
    }
}

}  // namespace

void classify_gaps(Repairs& repairs, const BodyModel& model, const TakeInfo& info, double fps, const Flags& editable) {
    const std::vector<int> legs = model.skeleton().with_ancestors(model.moving_joints());
    const std::vector<int> arms = model.skeleton().with_ancestors(model.arm_joints());
    std::vector<Gap> filled;
    std::vector<Gap> left;
    for (const Gap& gap : info.gaps) {
        const bool is_short = gap.size() <= longest_fill * fps && gap.start > 0 && gap.end < info.frames;
        if (is_short && count_set(editable, gap) == gap.size()) {
            repairs.filled.push_back(filled.emplace_back(gap));
            continue;
        }
        left.push_back(gap);
        if (std::ranges::binary_search(legs, gap.joint)) {
            repairs.unknown.resize(info.frames);
            fill(repairs.unknown, gap, true);
        } else if (std::ranges::binary_search(arms, gap.joint)) {
            repairs.unknown_arms.resize(info.frames);
            fill(repairs.unknown_arms, gap, true);
        }
    }
    warn_of_gaps(repairs.warnings, model.skeleton(), filled, "repaired_gap", ", which is filled");
    warn_of_gaps(repairs.warnings, model.skeleton(), left, "gap", ", which stays; --repair fills a gap of up to 0.4 s");
}

}  // namespace footplant
