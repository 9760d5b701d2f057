#include "footplant/pipeline.h"

#include <utility>

#include "footplant/core/describe.h"
#include "footplant/core/rig/find_rig.h"
#include "footplant/io/clip_reader.h"
#include "footplant/io/text.h"

namespace footplant {
namespace {

std::string in_file(const Document& document, const std::string& problem) {
    return document.path().string() + ": " + problem;
}

TakeOptions settings_for(const TakeInfo& take, const Options& options) {
    return options.take_settings ? options.take_settings(take.name) : options.take;
}

Rig rig_of(const Document& document, const Options& options) {
    options.on_stage(Stage::rig);
    if (document.takes().empty()) {
        throw NothingToClean(in_file(document, "it has no animation; export it with its takes"));
    }
    const std::vector<int> joints = document.skeleton().all_joints();
    const auto samples = tabulate<Clip>(count(document.takes()), [&](int take) {
        return document.evaluate({take, joints, {}, rig_sample_frames(document.takes()[take].frames)});
    });
    try {
        return find_rig(document.skeleton(), samples, options.rig);
    } catch (const NothingToClean& error) {
        throw NothingToClean(in_file(document, error.what()));
    } catch (const Error& error) {
        throw Error(in_file(document, error.what()));
    }
}

std::vector<int> chosen_takes(const Document& document, const Options& options, std::vector<Warning>& warnings) {
    std::vector<int> chosen;
    std::vector<std::string> missing = options.takes;
    std::string names;
    for (int take = 0; take < count(document.takes()); ++take) {
        const TakeInfo& info = document.takes()[take];
        const bool named =
            options.takes.empty() || std::count(options.takes.begin(), options.takes.end(), info.name) > 0;
        if (named && !settings_for(info, options).skip) {
            chosen.push_back(take);
        }
        std::erase(missing, info.name);
        names += (names.empty() ? "" : ", ") + excerpt(info.name);
    }
    for (const std::string& name : missing) {
        const std::string problem = "it has no take named " + excerpt(name) + "; give --take one of " + names;
        if (missing.size() == options.takes.size()) {
            throw NothingToClean(in_file(document, problem));
        }
        warnings.push_back({"unknown_take", problem});
    }
    return chosen;
}

/// Reads each character of each chosen take, and hands it to `work`. The result has no takes yet.
template <typename Work>
Result for_each_take(const Document& document, const Rig& rig, const Options& options, Work work) {
    std::vector<BodyModel> models;
    std::vector<int> essential;
    for (const Character& character : rig.characters) {
        const std::vector<int> joints = models.emplace_back(document.skeleton(), character, rig.up).moving_joints();
        essential.insert(essential.end(), joints.begin(), joints.end());
    }
    Result result = describe_rig(rig, document.warnings());
    const std::vector<int> chosen = chosen_takes(document, options, result.warnings);
    const auto samples = tabulate<Clip>(count(document.takes()), [&](int take) {
        return document.evaluate({take, essential, {}, context_frames(document.takes()[take].frames)});
    });
    const auto contexts =
        tabulate<std::vector<TakeContext>>(count(models), [&](int i) { return take_contexts(models[i], samples); });
    options.on_stage(Stage::read);
    const ClipReader reader(document, options.reader, essential);
    result.source = document.path().filename().string();
    result.reader = reader.reader();
    result.reader_reason = reader.reason();
    for (const int index : chosen) {
        const TakeInfo& info = document.takes()[index];
        const TakeOptions settings = settings_for(info, options);
        for (int character = 0; character < count(models); ++character) {
            const BodyModel& model = models[character];
            options.on_stage(Stage::read);
            work(Take{model, index, info, settings, contexts[character][index],
                      in_file(document, "take " + excerpt(info.name) + ": "),
                      reader.read({index, model.joints_to_load(), model.moving_joints()}),
                      reader.read({index, model.character().hands, {}, hand_frames(info, settings)})});
        }
    }
    return result;
}

}  // namespace

Result annotate(const Document& document, const Options& options) {
    std::vector<TakeResult> takes;
    Result result = for_each_take(document, rig_of(document, options), options,
                                  [&](const Take& take) { takes.push_back(annotate_take(take, options)); });
    options.on_stage(Stage::measure);
    result.takes = std::move(takes);
    return result;
}

Result clean(Document& document, const Options& options) {
    const Rig rig = rig_of(document, options);
    std::vector<std::pair<Take, SolvedTake>> takes;
    Edits edits;
    Result result = for_each_take(document, rig, options, [&](Take take) {
        SolvedTake solved = solve_take(take, options);
        for (TrackEdit& edit : std::exchange(solved.edits, {})) {
            edits.of_take(take.index).tracks.push_back(std::move(edit));
        }
        takes.emplace_back(std::move(take), std::move(solved));
    });
    // All at once, so that a take that is refused leaves the document as it was.
    options.on_stage(Stage::write);
    document.apply(std::exchange(edits, {}));
    options.on_stage(Stage::measure);
    for (const auto& [take, solved] : takes) {
        const ClipRequest request{take.index, take.model.joints_to_load(), take.model.moving_joints()};
        result.takes.push_back(
            measure_result(take, solved, solved.result.changed ? document.evaluate(request) : Clip{}));
    }
    return result;
}

}  // namespace footplant
