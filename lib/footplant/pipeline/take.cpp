#include "footplant/pipeline/take.h"

#include "footplant/io/text.h"
#include "footplant/pipeline/correct.h"
#include "footplant/pipeline/describe.h"
#include "footplant/pipeline/stretches.h"

namespace footplant {
namespace {

/// Enough to tell whether a hand rests, at a fraction of the cost of reading the arms in full.
constexpr double hand_rate = 15;
// Outside these rates a clip shows no footfall, or is no animation.
constexpr double lowest_fps = 0.5;
constexpr double highest_fps = 5000;

std::vector<Path> trace_hands(const ClipReader& reader, const Figure& figure, int take, const Body& body) {
    const std::vector<int>& hands = figure.character().hands;
    if (hands.empty()) {
        return {};
    }
    const int stride = frames_in(1 / hand_rate, body.dt);
    const auto frames = tabulate<int>((body.edges() + stride - 1) / stride + 1,
                                      [&](int i) { return std::min(i * stride, body.edges()); });
    const Clip arms = reader.read({take, hands, {}, frames});
    return tabulate<Path>(count(hands), [&](int hand) {
        const Path sparse = figure.trace(arms, hands[hand]);
        return tabulate<Vec3>(body.frames(), [&](int i) { return spline_at(sparse, static_cast<double>(i) / stride); });
    });
}

Contacts labels_within(const std::vector<FootLabels>& labels, FrameRange frames) {
    const auto within = [&](const std::vector<FrameRange>& ranges) {
        Plants plants;
        for (const FrameRange range : ranges) {
            if (const FrameRange part = overlap(range, frames); part.size() > 0) {
                plants.push_back({{part.start - frames.start, part.end - frames.start}});
            }
        }
        return plants;
    };
    return tabulate<FootContacts>(count(labels), [&](int i) {
        return FootContacts{within(labels[i].toe), within(labels[i].heel)};
    });
}

/// Whether the body of `study` is still that of the whole take.
bool is_unaltered(const Study& study, int frames) {
    return study.frames.size() == frames && !study.loop.exists() && study.carries.empty();
}

}  // namespace

TakeOptions settings_for(const TakeInfo& take, const Options& options) {
    return options.take_settings ? options.take_settings(take.name) : options.take;
}

Take::Take(const Document& document, const ClipReader& reader, const Figure& figure, int index, const Options& options)
    : figure_(figure),
      on_stage_(options.on_stage),
      options_(settings_for(document.takes()[index], options)),
      request_{index, figure.moving_joints(), figure.moving_joints()} {
    const TakeInfo& info = document.takes()[index];
    const Character& character = figure.character();
    result_.index = index;
    result_.name = info.name;
    result_.character = character.name;
    result_.leg_length = character.leg_length;
    result_.fps = options_.fps.value_or(info.fps);
    result_.frames = info.frames;
    result_.start_time = info.start_time;
    result_.pelvis = {character.pelvis, figure.skeleton()[character.pelvis].name};
    result_.feet = describe_feet(figure);
    const std::string place = document.path().string() + ": take " + excerpt(info.name) + ": ";
    const bool has_rate = result_.fps >= lowest_fps && result_.fps <= highest_fps;
    if (!has_rate && info.frames >= shortest_stretch) {
        throw Error(place + "it has no usable frame rate; give one with --fps");
    }
    const auto labels = options.labels ? options.labels(result_) : std::nullopt;

    on_stage_(Stage::read);
    for (const int marker : figure.markers()) {
        request_.joints.push_back(marker);
    }
    clip_ = reader.read(request_);
    Body body = figure.trace(clip_, has_rate ? 1 / result_.fps : 1);
    body.hands = trace_hands(reader, figure, index, body);
    on_stage_(Stage::detect);
    for (const FrameRange frames : stretches_of(body, options_.ranges, place, result_.warnings)) {
        studies_.push_back(study(figure, body, frames, options_,
                                 labels ? std::optional(labels_within(*labels, frames)) : std::nullopt));
    }
    if (studies_.size() != 1 || !is_unaltered(studies_.front(), body.frames())) {
        body.hands.clear();
        body_ = std::move(body);
    }
    describe_motion(result_, figure, studies_, options_);
}

std::vector<TrackEdit> Take::solve() {
    on_stage_(Stage::solve);
    std::vector<Correction> corrections;
    for (const Study& study : studies_) {
        if (std::optional<Correction> correction = correct(study, figure_.character(), options_, result_.warnings)) {
            if (!correction->carries.empty()) {
                baked_.push_back(study.frames.start);
            }
            corrections.push_back(std::move(*correction));
        }
    }
    on_stage_(Stage::pose);
    std::vector<TrackEdit> edits = joint_edits(figure_, clip_, input(), corrections);
    result_.changed = !edits.empty();
    return edits;
}

Measures Take::measure(const Body& body, Tally tally, Version version, bool describes) {
    for (FootResult& foot : result_.feet) {
        foot.toe_speed.resize(result_.frames);
    }
    for (const Study& study : studies_) {
        const bool baked =
            version == Version::written && std::count(baked_.begin(), baked_.end(), study.frames.start) > 0;
        const bool whole = study.frames.size() == body.frames();
        const Body part = whole ? Body{} : slice(body, study.frames);
        const Body& own = whole ? body : part;
        const bool passes = study.ground.moves() && !baked;
        const Body moved = passes ? carried(own, slice(study.carries, study.loop.own())) : Body{};
        const Body& over_ground = passes ? moved : own;
        tally.add(over_ground, study.contacts, study.footing.floor, study.frames.start, study.loop.margin);
        if (describes) {
            describe_contacts(result_, figure_, study, own, over_ground);
        }
    }
    return tally.measures();
}

void Take::forget_poses() {
    body_.reset();
    for (Study& study : studies_) {
        study.body = {};
    }
}

TakeResult Take::annotated() && {
    result_.before = measure(input(), Tally(figure_.character()), Version::read, true);
    return std::move(result_);
}

TakeResult Take::cleaned(const Document& document) && {
    result_.before = measure(input(), Tally(figure_.character()), Version::read, !result_.changed);
    result_.after = result_.before;
    if (result_.changed) {
        const double dt = input().dt;
        forget_poses();
        const Clip written = document.evaluate(request_);
        Tally tally(figure_.character());
        for (const Study& study : studies_) {
            tally.add_pose_change(clip_, written, study.frames);
        }
        clip_ = {};
        result_.after = measure(figure_.trace(written, dt), std::move(tally), Version::written, true);
        warn_if_worse(result_);
    }
    return std::move(result_);
}

}  // namespace footplant
