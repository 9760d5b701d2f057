#include "footplant/pipeline/describe.h"

#include <cmath>
#include <string>

#include "footplant/contact/tracking.h"

namespace footplant {
namespace {

Analysis analysis_of(const Figure& figure, const Study& study) {
    const double scale = figure.character().scale;
    const FrameRange edges = study.own_edges();
    Analysis analysis{study.motion,
                      study.loop.exists(),
                      study.ends_pinned,
                      study.ground.mean_speed(edges) / scale,
                      figure.in_file(study.ground.mean_direction(edges) * scale),
                      degrees(study.ground.turn)};
    if (const Floor& floor = study.footing.floor; !floor.legs.empty()) {
        analysis.floor = {floor.height / scale,
                          tabulate<double>(count(floor.levels), [&](int i) { return floor.levels[i] / scale; }),
                          degrees(std::atan(floor.gradient.norm()))};
    }
    return analysis;
}

void warn_about(const Study& study, const Character& character, const TakeOptions& options,
                std::vector<Warning>& warnings) {
    const auto warn = [&](const char* code, const std::string& message) {
        warnings.push_back({code, message, study.frames.start, study.frames.end});
    };
    const Floor& floor = study.footing.floor;
    if (study.motion == Motion::airborne) {
        warn("no_contacts", "no foot is ever planted; the motion is left as it is");
    }
    if (floor.gradient.norm() > gentlest_slope && !floor.flattens) {
        const long tenths = std::lround(10 * degrees(std::atan(floor.gradient.norm())));
        warn("slope", "the floor slopes by " + std::to_string(tenths / 10) + "." + std::to_string(tenths % 10) +
                          " degrees; if that is a tilted camera, --floor flat takes it out");
    }
    for (int leg = 0; leg < count(character.legs) && study.motion == Motion::in_place && study.loop.exists(); ++leg) {
        if (study.contacts[leg].toe.empty()) {
            warn("stylised_cycle",
                 "the " + character.legs[leg].name + " foot never keeps to the ground, so it is not planted");
            warnings.back().foot = character.legs[leg].name;
        }
    }
    if (study.loop.exists() && !study.loop.closes) {
        warn("open_loop", "the cycle does not close at the feet; its seam is left as it is");
    }
    if (!options.fps && implausible_slowness(study.body, study.footing.contacts) != 1) {
        warn("implausible_fps",
             "the steps are too slow or too quick for the file's frame rate; set the true one with --fps");
    }
    if (options.ground_speed && study.motion != Motion::in_place) {
        warn("not_in_place", "--ground-speed applies only to motion in place; --motion in_place says that this is");
    }
}

Interval interval_of(const Plants& plants, int i, const Study& study) {
    const Loop& loop = study.loop;
    const bool at_start = plants[i].start == 0;
    const bool at_end = plants[i].end == loop.frames;
    const bool wraps = loop.exists() && plants.front().start == 0 && plants.back().end == loop.frames;
    return {{study.frames.start + plants[i].start, study.frames.start + plants[i].end},
            wraps && (at_start || at_end),
            at_start && !loop.exists(),
            at_end && !loop.exists()};
}

void add_contacts(std::vector<Contact>& contacts, const Plants& plants, const Path& point, const Figure& figure,
                  const Study& study) {
    for (int i = 0; i < count(plants); ++i) {
        const int frame = study.ground.moves() ? plants[i].start : (plants[i].start + plants[i].end - 1) / 2;
        contacts.push_back({interval_of(plants, i, study), figure.in_file(point[frame]), plants[i].confidence});
    }
}

}  // namespace

std::vector<FootResult> describe_feet(const Figure& figure) {
    const Skeleton& skeleton = figure.skeleton();
    const auto named = [&](int joint) { return JointRef{joint, skeleton[joint].name}; };
    std::vector<FootResult> feet;
    for (const Leg& leg : figure.character().legs) {
        FootResult foot{leg.name, named(leg.hip), named(leg.knee), named(leg.ankle), {}, to_point(leg.toe_stand_in)};
        if (leg.toe != no_joint) {
            foot.toe_joint = named(leg.toe);
            Vec3 offset = Vec3::Zero();
            for (int joint = leg.toe; joint != leg.ankle; joint = skeleton[joint].parent) {
                offset = Placement{}.child(skeleton[joint].rest).to_world(offset);
            }
            foot.toe_offset = to_point(offset);
        }
        feet.push_back(std::move(foot));
    }
    return feet;
}

void describe_motion(TakeResult& take, const Figure& figure, const std::vector<Study>& studies,
                     const TakeOptions& options) {
    take.motion = Motion::stationary;
    int longest = 0;
    for (const Study& study : studies) {
        const Analysis analysis = analysis_of(figure, study);
        if (study.frames.size() > longest) {
            longest = study.frames.size();
            static_cast<Analysis&>(take) = analysis;
        }
        if (!options.ranges.empty()) {
            take.ranges.push_back({analysis, study.frames});
        }
        for (int i = 0; i < study.loop.frames && study.ground.moves(); ++i) {
            const Vec3& centre = study.ground.centre;
            take.ground_travel.resize(take.frames);
            take.ground_travel[study.frames.start + i] =
                figure.in_file(study.carries[study.loop.margin + i].inverse().moved(centre) - centre);
        }
        warn_about(study, figure.character(), options, take.warnings);
    }
}

void describe_contacts(TakeResult& take, const Figure& figure, const Study& study, const Body& body,
                       const Body& over_ground) {
    for (int leg = 0; leg < count(take.feet); ++leg) {
        FootResult& foot = take.feet[leg];
        add_contacts(foot.toe, study.contacts[leg].toe, body.legs[leg].toe, figure, study);
        add_contacts(foot.heel, study.contacts[leg].heel, body.legs[leg].heel, figure, study);
        const Plants steps = rolled_up(study.footing.steps[leg], study.loop);
        for (int i = 0; i < count(steps); ++i) {
            foot.steps.push_back(interval_of(steps, i, study));
        }
        const Path& toe = over_ground.legs[leg].toe;
        for (int frame = 0; frame < body.frames(); ++frame) {
            const int edge = std::min(frame, body.edges() - 1);
            foot.toe_speed[study.frames.start + frame] =
                static_cast<float>((toe[edge + 1] - toe[edge]).norm() / body.dt);
        }
    }
}

void warn_if_worse(TakeResult& take) {
    constexpr double unseen_slide = 0.002;
    constexpr double unseen_pop = 15;
    constexpr double pop_tolerance = 1.3;
    const auto warn = [&](const std::optional<Worst>& worst, const std::string& what) {
        if (worst) {
            take.warnings.push_back(
                {"made_worse",
                 "the " + worst->foot + " leg " + what + " more than it did; try --solver direct, or less --strength",
                 worst->frames.start, worst->frames.end, worst->foot});
        }
    };
    if (take.after && take.after->slide > take.before.slide + unseen_slide) {
        warn(take.after->worst_slide, "slides");
    }
    if (take.after && take.after->pop > pop_tolerance * take.before.pop + unseen_pop) {
        warn(take.after->worst_pop, "pops");
    }
}

}  // namespace footplant
