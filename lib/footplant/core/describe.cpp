#include "footplant/core/describe.h"

#include <cmath>
#include <string>

#include "footplant/core/analysis/root_motion.h"

namespace footplant {
namespace {

Analysis analysis_of(const BodyModel& model, const SegmentAnalysis& segment) {
    const double scale = model.character().scale;
    // Over the intervals in which it moves.
    Path passing = segment.ground.moves() ? slice(segment.ground.velocity, segment.loop.own_intervals()) : Path();
    std::erase(passing, Vec3::Zero());
    double speed = 0;
    Vec3 way = Vec3::Zero();
    for (const Vec3& velocity : passing) {
        speed += velocity.norm() / count(passing);
        way += velocity;
    }
    Analysis analysis{segment.motion,
                      segment.loop.exists(),
                      segment.is_pinned.first && segment.is_pinned.last,
                      speed / scale,
                      model.in_file(unit_or(way, Vec3::Zero()) * scale),
                      degrees(mean_over(segment.ground.turning.rates, segment.loop.own_intervals()))};
    analysis.travel_speed = segment.travel.speed / scale;
    if (const Floor& floor = segment.floor; !floor.legs.empty()) {
        analysis.floor = {floor.height / scale,
                          tabulate<double>(count(floor.levels), [&](int i) { return floor.levels[i] / scale; }),
                          degrees(std::atan(floor.gradient.norm()))};
    }
    return analysis;
}

std::string tenths_text(double value) {
    const long tenths = std::lround(10 * value);
    return std::to_string(tenths / 10) + "." + std::to_string(tenths % 10);
}

void warn_about(const SegmentAnalysis& segment, const Character& character, const TakeOptions& options,
                std::vector<Warning>& warnings) {
    const auto warn = [&](const char* code, const std::string& message) {
        warnings.push_back({code, message, segment.part.frames.start, segment.part.frames.end});
    };
    const Floor& floor = segment.floor;
    if (!segment.has_holds() && segment.removal.empty()) {
        warn("no_contacts",
             "no foot contacts were found, so the motion is unchanged; if a foot should be planted, add its contacts "
             "with --preview");
    }
    if (floor.gradient.norm() > gentlest_slope && !floor.flattens) {
        warn("slope", "the floor slopes by " + tenths_text(degrees(std::atan(floor.gradient.norm()))) +
                          " degrees; if the camera was tilted, use --floor flat to level it");
    }
    if (segment.levelling && options.floor == FloorMode::automatic) {
        warn("levelled",
             "the floor and the body were both tilted by " +
                 tenths_text(degrees(Eigen::AngleAxisd(segment.levelling->turn).angle())) +
                 " degrees, as from a tilted camera, so the clip was levelled; use --floor none to keep the tilt");
    }
    if (segment.standing.has_levels) {
        warn("levels",
             "the robot stands at heights too far apart for one floor, so they were kept; if the floor is flat, use "
             "--floor flat");
    } else if (floor.levels.size() > 1) {
        warn("levels", "the feet stand on " + std::to_string(floor.levels.size()) +
                           " floor levels, which were kept; if the floor is flat, use --floor flat");
    }
    for (int leg = 0; leg < count(character.legs) && segment.motion == Motion::in_place && segment.loop.exists();
         ++leg) {
        if (segment.contacts[leg].toe.empty()) {
            warn("stylised_cycle", "the " + character.legs[leg].name +
                                       " foot never moves with the ground in this cycle, so it was not locked; if it "
                                       "should be, add its contacts with --preview");
            warnings.back().foot = character.legs[leg].name;
        }
    }
    if (segment.loop.exists() && segment.loop.is_open) {
        warn("open_loop",
             "the feet do not end the loop where they began, and that gap was kept; use --loop close to close it");
    }
    if (!segment.has_plausible_rate) {
        warn("implausible_fps",
             "the steps are too slow or too fast for the file's frame rate; set the real rate with --fps");
    }
}

/// Of settings that have no effect, or not all of it.
void warn_about_settings(const SegmentAnalysis& segment, const TakeOptions& options, std::vector<Warning>& warnings) {
    const auto warn = [&](const char* code, const std::string& message) {
        warnings.push_back({code, message, segment.part.frames.start, segment.part.frames.end});
    };
    if (options.ends == EndsMode::pinned && (options.root == RootMode::follow || options.root == RootMode::remove)) {
        warn("flags_conflict", std::string("--ends pinned keeps the root where it was, so --root ") +
                                   (options.root == RootMode::follow ? "follow" : "remove") +
                                   " has no effect; remove one of them");
    }
    if (segment.removed.travel && !segment.travel.is_steady && options.extract == TakeOptions().extract) {
        warn("uneven_travel",
             "the character starts, stops or turns, so no constant speed matches its feet once it is in place; use "
             "--range to select a steady part");
    }
    if (options.ends == EndsMode::pinned && options.floor == FloorMode::fixed) {
        warn("flags_conflict",
             "--ends pinned stops the first and last poses from moving to the height given by --floor; remove one of "
             "them");
    }
    if (options.extract != TakeOptions().extract && options.root != RootMode::remove) {
        warn("flags_conflict", "--extract has no effect without --root remove; add that, or remove --extract");
    }
    if (options.ends == EndsMode::pinned && options.loop == LoopMode::close) {
        warn("flags_conflict",
             "--ends pinned keeps the last pose unchanged, so --loop close has no effect; remove one of them");
    }
    if (options.limbs == Limbs::all && options.solver != Solver::direct) {
        warn("flags_conflict",
             "the relax and inertial solvers change only the legs, so --limbs all has no effect; remove one of them");
    }
    if (options.limbs == Limbs::all && !segment.standing.is_on_feet.empty()) {
        warn("flags_conflict", "only the legs of a robot are changed, so --limbs all has no effect; remove it");
    }
    if (options.ground_speed && segment.motion != Motion::in_place) {
        warn("not_in_place",
             "--ground-speed was ignored because this take is not in place; if it is, use --motion in_place");
    }
}

/// Under the mean place of the pelvis.
void add_ground_motion(TakeResult& result, const BodyModel& model, const SegmentAnalysis& segment) {
    if (!segment.ground.moves()) {
        return;
    }
    const auto [start, end] = segment.part.frames;
    const Vec3 centre = horizontal(sum_over(segment.body->pelvis, {0, end - start})) / (end - start);
    result.ground_travel.resize(result.frames);
    result.ground_turns.resize(result.frames);
    for (int frame = start + 1; frame < end; ++frame) {
        const int at = segment.loop.margin + frame - start;
        result.ground_travel[frame] = model.in_file(segment.transforms[at].inverse().moved(centre) - centre);
        result.ground_turns[frame] =
            result.ground_turns[frame - 1] + degrees(segment.ground.turn_at(at - 1) * segment.body->dt);
    }
}

Interval interval_of(const Plants& plants, int i, const SegmentAnalysis& segment) {
    const Loop& loop = segment.loop;
    const bool at_start = plants[i].start == 0;
    const bool at_end = plants[i].end == loop.frames;
    const bool wraps = loop.exists() && plants.front().start == 0 && plants.back().end == loop.frames;
    return {{segment.part.frames.start + plants[i].start, segment.part.frames.start + plants[i].end},
            wraps && (at_start || at_end),
            at_start && !loop.exists(),
            at_end && !loop.exists()};
}

void add_contacts(std::vector<Contact>& contacts, const Plants& plants, const Path& point, const BodyModel& model,
                  const SegmentAnalysis& segment) {
    for (int i = 0; i < count(plants); ++i) {
        const int frame = segment.ground.moves() || !segment.removal.empty()
                              ? plants[i].start
                              : (plants[i].start + plants[i].end - 1) / 2;
        contacts.push_back({interval_of(plants, i, segment), model.in_file(point[frame]), plants[i].confidence});
    }
}

/// `body` is the frames of the segment, and `over_ground` the same over still ground.
void add_feet(TakeResult& take, const BodyModel& model, const SegmentAnalysis& segment, const Body& body,
              const Body& over_ground) {
    for (int leg = 0; leg < count(take.feet); ++leg) {
        FootResult& foot = take.feet[leg];
        add_contacts(foot.toe, segment.contacts[leg].toe, body.legs[leg].toe, model, segment);
        add_contacts(foot.heel, segment.contacts[leg].heel, body.legs[leg].heel, model, segment);
        const Plants steps = plants_within(segment.footsteps[leg], segment.loop.own());
        for (int i = 0; i < count(steps); ++i) {
            foot.steps.push_back(interval_of(steps, i, segment));
        }
        const Path& toe = over_ground.legs[leg].toe;
        for (int frame = 0; frame < body.frames(); ++frame) {
            const int from = std::min(frame, body.intervals() - 1);
            foot.toe_speed[segment.part.frames.start + frame] =
                static_cast<float>((toe[from + 1] - toe[from]).norm() / body.dt);
        }
    }
}

/// With its arms only if anything rests.
SharedBody body_as_written(const Take& take, const SegmentAnalysis& segment, const Clip& written, double fps) {
    Body body = take.model.body_of(written, 1 / fps, segment.part.frames, {});
    body.arms = has_any(segment.rests) ? arms_of(take, written, segment.part.frames) : std::vector<ArmPath>();
    return std::make_shared<const Body>(std::move(body));
}

}  // namespace

Result describe_rig(const Rig& rig, std::vector<Warning> warnings) {
    warnings.insert(warnings.end(), rig.warnings.begin(), rig.warnings.end());
    return {.up = rig.up,
            .leg_length = rig.characters.front().leg_length,
            .reasons = rig.reasons,
            .warnings = std::move(warnings)};
}

TakeResult describe_take(const Take& take) {
    const Skeleton& skeleton = take.model.skeleton();
    const Character& character = take.model.character();
    const auto named = [&](int joint) { return JointRef{joint, skeleton[joint].name}; };
    TakeResult result{{},
                      take.index,
                      take.info.name,
                      character.name,
                      character.leg_length,
                      take.options.fps.value_or(take.info.fps),
                      take.info.frames,
                      take.info.start_time,
                      named(character.pelvis)};
    result.scale = character.scale;
    for (const Leg& leg : character.legs) {
        FootResult foot{leg.name, named(leg.hip), named(leg.knee), named(leg.ankle), {}, to_point(leg.virtual_toe)};
        if (leg.toe != no_joint) {
            foot.toe_joint = named(leg.toe);
            Vec3 offset = Vec3::Zero();
            for (int joint = leg.toe; joint != leg.ankle; joint = skeleton[joint].parent) {
                offset = WorldTransform{}.child(skeleton[joint].rest).to_world(offset);
            }
            foot.toe_offset = to_point(offset);
        }
        result.feet.push_back(std::move(foot));
    }
    for (const Arm& arm : character.arms) {
        result.arms.push_back({arm.name, named(arm.hip), named(arm.knee), named(arm.ankle)});
    }
    std::ranges::transform(character.spine, std::back_inserter(result.spine), named);
    for (const BodyPart part : parts_of(count(character.arms), count(character.legs))) {
        const Leg& limb = (part.is_of_arm() ? character.arms : character.legs)[part.limb];
        const bool is_seat = part.kind == Part::seat;
        result.supports.push_back({part.kind, (is_seat ? "" : limb.name + '_') + std::string(name_of(part.kind)),
                                   named(is_seat                   ? character.pelvis
                                         : part.kind == Part::hand ? limb.ankle
                                                                   : limb.knee)});
    }
    return result;
}

void describe_motion(TakeResult& result, const Take& take, const std::vector<SegmentAnalysis>& segments) {
    result.motion = Motion::stationary;
    if (!take.options.fps && result.fps < lowest_believed_fps && result.frames >= shortest_segment) {
        result.warnings.push_back({"implausible_fps",
                                   "the file's frame rate is under 5 fps, which looks like a placeholder, so the take "
                                   "is unchanged; set the real rate with --fps",
                                   0, result.frames});
    }
    int longest = 0;
    for (const SegmentAnalysis& segment : segments) {
        const Analysis analysis = analysis_of(take.model, segment);
        if (segment.part.frames.size() > longest) {
            longest = segment.part.frames.size();
            static_cast<Analysis&>(result) = analysis;
        }
        if (!take.options.ranges.empty() || !take.options.cuts.empty()) {
            result.ranges.push_back({analysis, segment.part.frames});
        }
        add_ground_motion(result, take.model, segment);
        warn_about(segment, take.model.character(), take.options, result.warnings);
        warn_about_settings(segment, take.options, result.warnings);
    }
}

void describe_root_motion(TakeResult& result, const Take& take, const std::vector<SegmentAnalysis>& segments) {
    const double scale = take.model.character().scale;
    result.root_motion.resize(result.frames);
    for (const SegmentAnalysis& segment : segments) {
        const auto [travel, heading, rise] = root_motion_of(segment);
        double distance = 0;
        for (int i = 0; i < count(travel); ++i) {
            distance += (travel[i] - travel[std::max(i - 1, 0)]).norm() / scale;
            result.root_motion[segment.part.frames.start + i] = {take.model.in_file(travel[i]), distance,
                                                                 degrees(heading[i]), rise[i] / scale};
        }
    }
}

void describe_removal(TakeResult& result, const Take& take, const SegmentAnalysis& segment) {
    for (const auto& [name, part] : root_part_names) {
        result.removed.*part = result.removed.*part || segment.removed.*part;
    }
    for (int i = 0; i < count(segment.removal); ++i) {
        const GroundTransform back = segment.removal[i].inverse();
        result.removed_travel.resize(result.frames);
        result.removed_turn.resize(result.frames);
        result.removed_travel[segment.part.frames.start + i] = take.model.in_file(back.shift);
        result.removed_turn[segment.part.frames.start + i] = degrees(std::atan2(back.sine, back.cosine));
    }
}

MeasureAccumulator describe_contacts(TakeResult& result, const Take& take, const std::vector<SegmentAnalysis>& segments,
                                     const Clip* written, const Flags& is_solved) {
    for (FootResult& foot : result.feet) {
        foot.toe = foot.heel = {};
        foot.steps = {};
        foot.toe_speed.resize(result.frames);
    }
    std::ranges::for_each(result.supports, [](SupportResult& support) { support.contacts.clear(); });
    MeasureAccumulator measures(take.model.character());
    for (int i = 0; i < count(segments); ++i) {
        const SegmentAnalysis& segment = segments[i];
        const SharedBody body =
            written == nullptr ? segment.body : body_as_written(take, segment, *written, result.fps);
        const SharedBody over_ground = own_frames(body, segment, is_solved[i] != 0);
        measures.add(*over_ground, segment.contacts, segment.floor, segment.part.frames.start, segment.loop.margin);
        measures.add_unlabelled(*over_ground, segment.own_on_feet(), segment.part.frames.start,
                                segment.motion != Motion::airborne);
        measures.add_rests(*over_ground, segment.rests);
        if (!segment.standing.floor.empty()) {
            measures.add_floor_gap(*over_ground, segment.own_on_feet(), segment.floor.height,
                                   segment.part.frames.start);
        }
        if (body->is_robot()) {
            measures.add_past_limits(take.model.skeleton(), written == nullptr ? take.clip : *written,
                                     segment.part.frames);
        }
        add_feet(result, take.model, segment, *body, *over_ground);
        for (int part = 0; part < count(segment.rests) && has_any(segment.rests); ++part) {
            add_contacts(result.supports[part].contacts, segment.rests[part], body->path(body->parts()[part]),
                         take.model, segment);
        }
    }
    return measures;
}

}  // namespace footplant
