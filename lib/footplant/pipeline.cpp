#include "footplant/pipeline.h"

#include <utility>

#include "footplant/take_reader.h"

namespace footplant {
namespace {

struct SolvedCast {
    Cast cast;
    std::vector<SolvedTake> solved;
};

/// What `result_of` gives for each character, with the joints of the document.
template <typename Function>
std::vector<TakeResult> results_of(const Cast& cast, const Options& options, const Function& result_of) {
    return tabulate<TakeResult>(count(cast.takes), options.spread, [&](int character) {
        const Subset& subset = (*cast.subsets)[character];
        TakeResult result = result_of(character);
        const auto in_whole = [&](JointRef& joint) { joint.index = subset.in_whole(joint.index); };
        in_whole(result.pelvis);
        for (FootResult& foot : result.feet) {
            for (JointRef* joint : {&foot.hip, &foot.knee, &foot.ankle}) {
                in_whole(*joint);
            }
            if (foot.toe_joint) {
                in_whole(*foot.toe_joint);
            }
        }
        for (ArmResult& arm : result.arms) {
            for (JointRef* joint : {&arm.shoulder, &arm.elbow, &arm.wrist}) {
                in_whole(*joint);
            }
        }
        std::ranges::for_each(result.spine, in_whole);
        std::ranges::for_each(result.supports, in_whole, &SupportResult::joint);
        return result;
    });
}

/// What `results_of_entry` gives for each of 0 to `entries` - 1.
template <typename Function>
std::vector<TakeResult> takes_of(int entries, const Options& options, const Function& results_of_entry) {
    std::vector<TakeResult> all;
    for (auto& takes : tabulate<std::vector<TakeResult>>(entries, options.spread, results_of_entry)) {
        std::ranges::move(takes, std::back_inserter(all));
    }
    return all;
}

/// Takes them out of `casts`.
Edits edits_of(std::vector<SolvedCast>& casts, const Spread& spread) {
    Edits edits{.spread = spread};
    for (auto& [cast, solved] : casts) {
        TakeEdits own{cast.take};
        for (std::size_t character = 0; character < solved.size(); ++character) {
            const Repairs& repairs = cast.takes[character].repairs;
            std::ranges::copy(repairs.filled, std::back_inserter(own.filled));
            std::ranges::for_each(repairs.edits, [&](const TrackEdit& edit) { add_edit(own.tracks, edit); });
            for (TrackEdit& edit : std::exchange(solved[character].edits, {})) {
                edit.joint = (*cast.subsets)[character].in_whole(edit.joint);
                add_edit(own.tracks, std::move(edit));
            }
        }
        if (!own.tracks.empty() || !own.filled.empty()) {
            edits.takes.push_back(std::move(own));
        }
    }
    return edits;
}

/// Cleans the reader's entries from `first` to before `end`.
std::vector<TakeResult> clean_entries(Document& document, TakeReader& reader, int first, int end,
                                      const Options& options) {
    std::vector<SolvedCast> casts(end - first);
    spread_over(count(casts), options.spread, [&](int i) { casts[i].cast = reader.read(first + i); });
    if (end == reader.size()) {
        reader.close();
    }
    spread_over(count(casts), options.spread, [&](int entry) {
        const std::vector<Take>& takes = casts[entry].cast.takes;
        casts[entry].solved =
            tabulate<SolvedTake>(count(takes), options.spread, [&](int i) { return solve_take(takes[i], options); });
        options.on_take(reader.size());
    });
    // All at once, so that a take that is refused leaves them all as they were.
    options.on_stage(Stage::write);
    document.apply(edits_of(casts, options.spread));
    options.on_stage(Stage::measure);
    return takes_of(count(casts), options, [&](int entry) {
        const SolvedCast done = std::move(casts[entry]);
        const Cast& cast = done.cast;
        const bool is_changed = std::ranges::any_of(done.solved, [](const auto& one) { return one.result.changed; });
        const std::vector<Clip> written =
            is_changed ? cast.parts_of(document.evaluate(cast.legs)) : std::vector<Clip>(cast.takes.size());
        return results_of(cast, options,
                          [&](int i) { return measure_result(cast.takes[i], done.solved[i], written[i]); });
    });
}

}  // namespace

Result annotate(const Document& document, const Options& options) {
    const TakeReader reader(document, options);
    Result result = reader.result();
    result.takes = takes_of(reader.size(), options, [&](int entry) {
        const Cast cast = reader.read(entry);
        std::vector<TakeResult> takes =
            results_of(cast, options, [&](int character) { return annotate_take(cast.takes[character], options); });
        options.on_take(reader.size());
        return takes;
    });
    options.on_stage(Stage::measure);
    return result;
}

Result clean(Document& document, const Options& options) {
    // The samples of a batch have nothing to do with each other, so a data set need not be in memory as clips.
    constexpr int samples_at_once = 256;
    TakeReader reader(document, options);
    Result result = reader.result();
    const int at_once = document.own_skeleton(0) != nullptr ? samples_at_once : reader.size();
    for (int first = 0; first < reader.size(); first += at_once) {
        // Copied, not moved: the originals lie among the freed clips, and would leave the heap ever fuller of holes.
        std::ranges::copy(clean_entries(document, reader, first, std::min(first + at_once, reader.size()), options),
                          std::back_inserter(result.takes));
    }
    return result;
}

}  // namespace footplant
