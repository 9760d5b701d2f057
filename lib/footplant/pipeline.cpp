#include "footplant/pipeline.h"

#include <numeric>
#include <utility>

#include "footplant/io/text.h"
#include "footplant/pipeline/take.h"
#include "footplant/rig/find_rig.h"

namespace footplant {
namespace {

std::string in_file(const Document& document, const std::string& problem) {
    return document.path().string() + ": " + problem;
}

Rig rig_of(const Document& document, const RigOptions& options) {
    if (document.takes().empty()) {
        throw NothingToClean(in_file(document, "it has no animation; export it with its takes"));
    }
    std::vector<int> joints(document.skeleton().size());
    std::iota(joints.begin(), joints.end(), 0);
    const auto samples = tabulate<Clip>(count(document.takes()), [&](int take) {
        return document.evaluate({take, joints, {}, rig_sample_frames(document.takes()[take].frames)});
    });
    try {
        return find_rig(document.skeleton(), samples, options);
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

/// The stages in order. With `target`, which is `document` itself, the takes are cleaned too.
Result run(const Document& document, const Options& options, Document* target) {
    options.on_stage(Stage::rig);
    const Rig rig = rig_of(document, options.rig);
    std::vector<Figure> figures;
    std::vector<int> essential;
    for (const Character& character : rig.characters) {
        const std::vector<int> joints = figures.emplace_back(document.skeleton(), character, rig.up).moving_joints();
        essential.insert(essential.end(), joints.begin(), joints.end());
    }
    Result result{.source = document.path().filename().string(),
                  .up = rig.up,
                  .leg_length = rig.characters.front().leg_length,
                  .reasons = rig.reasons,
                  .warnings = document.warnings()};
    result.warnings.insert(result.warnings.end(), rig.warnings.begin(), rig.warnings.end());

    const std::vector<int> chosen = chosen_takes(document, options, result.warnings);
    std::vector<Take> takes;
    Edits edits;
    {
        options.on_stage(Stage::read);
        const ClipReader reader(document, options.reader, essential);
        result.reader = reader.reader();
        result.reader_reason = reader.reason();
        for (const int index : chosen) {
            TakeEdits changes{index};
            for (const Figure& figure : figures) {
                takes.emplace_back(document, reader, figure, index, options);
                for (TrackEdit& edit : target != nullptr ? takes.back().solve() : std::vector<TrackEdit>()) {
                    changes.tracks.push_back(std::move(edit));
                }
            }
            if (!changes.tracks.empty()) {
                edits.takes.push_back(std::move(changes));
            }
        }
    }
    if (target != nullptr) {
        options.on_stage(Stage::write);
        target->apply(std::exchange(edits, {}));
    }
    options.on_stage(Stage::measure);
    for (Take& take : takes) {
        result.takes.push_back(target != nullptr ? std::move(take).cleaned(document) : std::move(take).annotated());
    }
    return result;
}

}  // namespace

Result annotate(const Document& document, const Options& options) {
    return run(document, options, nullptr);
}

Result clean(Document& document, const Options& options) {
    return run(document, options, &document);
}

}  // namespace footplant
