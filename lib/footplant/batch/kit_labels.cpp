#include "footplant/batch/kit_labels.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "footplant/io/text.h"
#include "footplant/pipeline.h"

namespace footplant::batch {
namespace {

bool is_kit(const Document& document) {
    return std::ranges::any_of(document.facts(),
                               [](const Fact& fact) { return fact.name == "skeleton" && fact.value == "KIT-ML"; });
}

/// For each frame: 1 if only the left point is planted, -1 if only the right one is, and otherwise 0.
template <typename Ranges>
std::vector<int> planted_sides(const Ranges& left, const Ranges& right, int frames) {
    std::vector<int> sides(frames);
    for (const auto& [ranges, side] : {std::pair{&left, 1}, {&right, -1}}) {
        for (const FrameRange& range : *ranges) {
            std::for_each(sides.begin() + range.start, sides.begin() + range.end, [by = side](int& sum) { sum += by; });
        }
    }
    return sides;
}

/// Whether `labels` fit the opposite feet of `detected`. Nothing if the motion does not show it.
std::optional<bool> are_exchanged(const std::vector<FootLabels>& labels, const TakeResult& detected) {
    // One reading must have so many times the frames of the other, and so many more.
    constexpr int clear_ratio = 3;
    constexpr int clear_margin = 4;
    int one_sided = 0;
    int same = 0;
    int opposite = 0;
    for (const auto& [given, found] :
         {std::pair{&FootLabels::toe, &FootResult::toe}, {&FootLabels::heel, &FootResult::heel}}) {
        const std::vector<int> said = planted_sides(labels[0].*given, labels[1].*given, detected.frames);
        const std::vector<int> seen = planted_sides(detected.feet[0].*found, detected.feet[1].*found, detected.frames);
        for (int frame = 0; frame < detected.frames; ++frame) {
            one_sided += said[frame] != 0 ? 1 : 0;
            same += said[frame] * seen[frame] > 0 ? 1 : 0;
            opposite += said[frame] * seen[frame] < 0 ? 1 : 0;
        }
    }
    const auto wins = [&](int votes, int against) {
        return votes == one_sided || votes >= clear_ratio * against + clear_margin;
    };
    if (wins(same, opposite)) {
        return false;
    }
    return wins(opposite, same) ? std::optional(true) : std::nullopt;
}

Result detect_contacts(const Document& document, Options options) {
    options.labels = nullptr;
    options.support_labels = nullptr;
    options.on_take = [](int /*takes*/) {};
    return annotate(document, options);
}

}  // namespace

Result run_with_checked_sides(const Document& document, Options options, const JointlessSource& source_of,
                              const std::function<Result(const Options&)>& run) {
    if (!options.labels || !options.rig.legs.empty() || !is_kit(document)) {
        return run(options);
    }
    const auto key_of = [](const TakeResult& take) { return std::pair{take.index, take.character}; };
    std::set<std::pair<int, std::string>> exchanged;
    const Result detected = detect_contacts(document, options);
    for (const TakeResult& take : detected.takes) {
        const std::string source = document.takes()[take.index].problem.empty() ? source_of(take) : "";
        const auto labels = source.empty() ? std::nullopt : options.labels(take);
        const std::optional<bool> verdict = labels ? are_exchanged(*labels, take) : std::optional(false);
        if (!verdict) {
            throw Error(fmt::format(
                "{}: the motion of take {} does not show which feet these labels mean, and footplant 0.2 had left and "
                "right exchanged on KIT-ML; name the legs: --leg left=16,17,18,19 --leg right=11,12,13,14 or, for "
                "labels made with 0.2, the other way round",
                source, excerpt(take.name)));
        }
        if (*verdict) {
            exchanged.insert(key_of(take));
        }
    }
    options.labels = [&, given = options.labels](const TakeResult& take) {
        std::optional<std::vector<FootLabels>> labels = given(take);
        if (labels && exchanged.contains(key_of(take))) {
            std::ranges::reverse(*labels);
        }
        return labels;
    };
    Result result = run(options);
    for (TakeResult& take : result.takes) {
        if (exchanged.contains(key_of(take))) {
            take.warnings.push_back({"labels_swapped",
                                     "the given labels fit the opposite feet, as KIT-ML labels from footplant 0.2 do, "
                                     "so left and right were exchanged; name the legs with --leg to prevent that"});
        }
    }
    return result;
}

}  // namespace footplant::batch
