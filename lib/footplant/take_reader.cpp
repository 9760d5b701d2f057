#include "footplant/take_reader.h"

#include <utility>

#include "footplant/core/describe.h"
#include "footplant/core/repair_take.h"
#include "footplant/core/rig/find_rig.h"
#include "footplant/io/encoding.h"
#include "footplant/io/text.h"

namespace footplant {
namespace {

std::string in_file(const Document& document, const std::string& problem) {
    return document.path().string() + ": " + problem;
}

Rig rig_of(const Document& document, const Options& options) {
    constexpr int enough_samples = 16;
    options.on_stage(Stage::rig);
    const std::vector<int> usable = usable_takes(document.takes());
    const int takes = count(usable);
    if (takes == 0) {
        throw NothingToClean(in_file(document, "it has no animation; export it with its takes"));
    }
    const std::vector<int> joints = document.skeleton().all_joints();
    const int surveyed = document.own_skeleton(0) == nullptr ? takes : std::min(takes, enough_samples);
    const auto sample = [&](int i, int most_frames) {
        const int take = usable[std::int64_t{i} * takes / surveyed];
        std::vector<int> frames = rig_sample_frames(document.takes()[take].frames);
        frames.resize(std::min(count(frames), most_frames));
        return document.evaluate({take, joints, {}, std::move(frames)});
    };
    // The document decodes the curves that it keeps before any sample takes memory. Mingled, they would leave the heap
    // full of small holes, which slow Assimp down the more takes there are.
    spread_over(surveyed, options.spread, [&](int i) { sample(i, 1); });
    const auto samples =
        tabulate<Clip>(surveyed, options.spread, [&](int i) { return sample(i, std::numeric_limits<int>::max()); });
    try {
        return find_rig(document.skeleton(), samples, options.rig, [&](SkinHull& hull) { document.read_skin(hull); });
    } catch (const NothingToClean& error) {
        throw NothingToClean(in_file(document, error.what()));
    } catch (const Error& error) {
        throw Error(in_file(document, error.what()));
    }
}

}  // namespace

TakeReader::TakeReader(const Document& document, const Options& options)
    : document_(document),
      options_(options),
      rig_(rig_of(document, options)),
      result_(describe_rig(rig_, document.warnings())) {
    subsets_ = subsets_of(nullptr);
    for (const Subset& subset : *subsets_) {
        subset.list_in_whole(BodyModel(subset.skeleton(), subset.character(), rig_.up).moving_joints(), essential_);
        subset.list_in_whole(BodyModel(subset.skeleton(), subset.character(), rig_.up).body_joints(), shown_);
    }
    choose_takes();
    if (document.own_skeleton(0) == nullptr) {
        const auto samples =
            tabulate<Clip>(count(document.takes()), options.spread, [&](int take) { return context_sample(take); });
        for (const Subset& subset : *subsets_) {
            contexts_.push_back(
                take_contexts({subset.skeleton(), subset.character(), rig_.up},
                              tabulate<Clip>(count(samples), [&](int take) { return subset.part_of(samples[take]); })));
        }
    }
    options.on_stage(Stage::read);
    reader_ = std::make_unique<ClipReader>(document, options.reader, essential_, options.spread);
    result_.source = document.path().filename().string();
    result_.reader = reader_->reader();
    result_.reader_reason = reader_->reason();
    result_.array = document.facts();
}

void TakeReader::choose_takes() {
    const std::vector<std::string>& wanted = options_.takes;
    std::vector<std::string> missing = wanted;
    std::string names;
    for (int take = 0; take < count(document_.takes()); ++take) {
        const TakeInfo& info = document_.takes()[take];
        std::erase(missing, info.name);
        names += wanted.empty() ? "" : (names.empty() ? "" : ", ") + excerpt(info.name);
        if (!wanted.empty() && std::ranges::count(wanted, info.name) == 0) {
            continue;
        }
        if (TakeOptions settings = settings_for(info); !settings.skip) {
            entries_.push_back({take, std::move(settings)});
        }
    }
    for (const std::string& name : missing) {
        const std::string problem = "it has no take named " + excerpt(name) + "; give --take one of " + names;
        if (missing.size() == wanted.size()) {
            throw NothingToClean(in_file(document_, problem));
        }
        result_.warnings.push_back({"unknown_take", problem});
    }
}

TakeOptions TakeReader::settings_for(const TakeInfo& take) {
    TakeOptions settings = options_.take_settings ? options_.take_settings(take.name) : options_.take;
    const auto warn_once = [&](const char* code, const std::string& message) {
        if (std::ranges::count(result_.warnings, code, &Warning::code) == 0) {
            result_.warnings.push_back({code, message});
        }
    };
    if (take.rate == Rate::stated && std::exchange(settings.fps, std::nullopt).value_or(take.fps) != take.fps) {
        warn_once("fps_ignored", "the file gives its rate as " + number_text(take.fps) +
                                     ", so --fps is not used; if the file is wrong, change or remove that key");
    }
    if (take.rate == Rate::usual && !settings.fps) {
        warn_once("assumed_fps", "the file has no frame rate, so it is taken to be " + number_text(take.fps) +
                                     ", as is usual for its kind; if it is not, give --fps");
    }
    return settings;
}

Clip TakeReader::context_sample(int take) const {
    return document_.evaluate({take, shown_, {}, context_frames(document_.takes()[take].frames)});
}

/// `own` is the skeleton of a sample of a batch, or null for the document's.
std::shared_ptr<const std::vector<Subset>> TakeReader::subsets_of(const Skeleton* own) const {
    auto subsets = std::make_shared<std::vector<Subset>>();
    for (const Character& character : rig_.characters) {
        subsets->emplace_back(own != nullptr ? *own : document_.skeleton(),
                              own != nullptr ? resized(character, *own, options_.rig) : character);
    }
    return subsets;
}

Cast TakeReader::read(int entry) const {
    const auto& [take, settings] = entries_[entry];
    const TakeInfo& info = document_.takes()[take];
    const Skeleton* own = document_.own_skeleton(take);
    options_.on_stage(Stage::read);
    const Spread spread = spread_within(info.frames, options_.spread);
    Cast cast{
        take, own != nullptr ? subsets_of(own) : subsets_, {.take = take, .essential = essential_, .spread = spread}};
    ClipRequest sparse{.take = take, .frames = arm_frames(info, settings), .spread = spread};
    for (const Subset& subset : *cast.subsets) {
        const BodyModel model(subset.skeleton(), subset.character(), rig_.up, spread);
        subset.list_in_whole(model.joints_to_load(settings.limbs), cast.legs.joints);
        subset.list_in_whole(model.arm_joints(), sparse.joints);
        cast.takes.push_back(
            {model, take, info, settings, {}, in_file(document_, "take " + excerpt(info.name) + ": ")});
    }
    if (!info.problem.empty()) {
        return cast;
    }
    Clip legs = reader_->read(cast.legs);
    for (std::size_t i = 0;
         i < cast.takes.size() && (settings.repair || settings.loop == LoopMode::close || !info.gaps.empty()); ++i) {
        const Character character =
            own != nullptr ? resized(rig_.characters[i], *own, options_.rig) : rig_.characters[i];
        cast.takes[i].repairs = repair_take({own != nullptr ? *own : document_.skeleton(), character, rig_.up, spread},
                                            info, settings, cast.takes[i].place, [&](const std::vector<int>& joints) {
                                                return reader_->read({cast.take, joints, essential_, {}, spread});
                                            });
        legs = with_edits(std::move(legs), cast.takes[i].repairs.edits);
    }
    std::vector<Clip> clips = cast.parts_of(std::move(legs));
    std::vector<Clip> arms = cast.parts_of(reader_->read(sparse));
    for (std::size_t character = 0; character < cast.takes.size(); ++character) {
        Take& one = cast.takes[character];
        one.context = own != nullptr
                          ? take_contexts(one.model, {(*cast.subsets)[character].part_of(context_sample(take))}).front()
                          : contexts_[character][take];
        one.clip = std::move(clips[character]);
        one.arms = std::move(arms[character]);
    }
    return cast;
}

std::vector<Clip> Cast::parts_of(Clip whole) const {
    auto parts = tabulate<Clip>(count(*subsets) - 1, [&](int i) { return (*subsets)[i].part_of(whole); });
    parts.push_back(subsets->back().part_of(std::move(whole)));
    return parts;
}

}  // namespace footplant
