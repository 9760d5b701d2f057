#include "footplant/pipeline/correct.h"

#include <cmath>
#include <limits>

#include "footplant/contact/slip.h"
#include "footplant/contact/threshold.h"
#include "footplant/ik/reach.h"
#include "footplant/lock/direct.h"
#include "footplant/lock/inertial.h"
#include "footplant/lock/relax.h"
#include "footplant/measure/harm.h"

namespace footplant {
namespace {

constexpr int most_retries = 5;
/// A plant that is this near in time to some harm shares the blame for it.
constexpr double blame_time = 0.15;
constexpr double loosening_time = 0.7;
/// A hold is loosened by a little more than the harm asks, and by more at each retry.
constexpr double loosening = 0.93;
/// Harm grows faster than the hold does, so one retry takes no more than this.
constexpr double greatest_loosening = 0.65;
/// A cycle is keyed by hand and seen again and again, so its joints are moved by less than this.
constexpr double furthest_cycle_move = 0.098;
/// Plants that stray, and bodies that float, by less than this leave nothing to gain.
constexpr double unseen = 0.001;

bool has_something_to_gain(const Body& body, const Footing& footing) {
    const auto seen = [](const Signal& offsets) {
        return std::any_of(offsets.begin(), offsets.end(), [](double offset) { return std::abs(offset) > unseen; });
    };
    for (int leg = 0; leg < count(body.legs); ++leg) {
        const LegPath& path = body.legs[leg];
        const FootStillness& still = footing.stillness[leg];
        Vec3 strayed = Vec3::Zero();
        double swivelled = 0;
        for (int edge = 0; edge < body.edges(); ++edge) {
            const bool counts = still.either(edge) && footing.restraints.legs[leg][edge] == 0;
            const Path& point = still.toe[edge] != 0 ? path.toe : path.heel;
            strayed = counts ? Vec3(strayed + level(point[edge + 1] - point[edge])) : Vec3::Zero();
            const Vec3 across = unit_or(path.foot(edge).cross(Vec3::UnitY()), Vec3::Zero());
            swivelled = counts && still.both(edge) ? swivelled + across.dot(path.foot(edge + 1)) : 0;
            if (strayed.norm() > unseen || std::abs(swivelled) > unseen) {
                return true;
            }
        }
        if (!footing.floor.legs.empty() && seen(footing.floor.legs[leg].settle)) {
            return true;
        }
    }
    return seen(footing.floor.lift);
}

/// Loosens the hold on the steps that `harms` are in or near: alike in every cycle of a loop.
void loosen(std::vector<Signal>& holds, const std::vector<Harm>& harms, const Footing& footing, const Loop& loop,
            double dt, int retry) {
    for (int leg = 0; leg < count(holds); ++leg) {
        Signal blame(loop.frames);
        for (const Harm& harm : harms) {
            const FrameRange near = widened(harm.frames, frames_in(blame_time, dt), loop.unrolled_frames());
            // The legs pull on one pelvis, so a harm that outlasts its own leg's loosening is the others' too.
            for (int frame = near.start; frame < near.end && (harm.leg == leg || retry > 1); ++frame) {
                blame[loop.source(frame)] = std::max(blame[loop.source(frame)], harm.severity);
            }
        }
        for (const Plant& step : footing.steps[leg]) {
            // The harm of a long stance is local, and the rest of it can still be held.
            const Signal calm = running_minimum(
                tabulate<double>(step.size(), [&](int i) { return -blame[loop.source(step.start + i)]; }),
                frames_in(loosening_time, dt));
            for (int i = 0; i + 1 < step.size(); ++i) {
                const double share = calm[i] < 0 ? std::max(loosening / -calm[i], greatest_loosening) : 1;
                holds[leg][step.start + i] *= std::pow(share, 1 + retry / 2.0);
            }
        }
    }
}

Warning warning_for(const Harm& harm, const std::string& foot, bool loosened) {
    const std::string outcome = loosened ? ", so it slides a little" : "; --solver direct avoids this";
    switch (harm.kind) {
        case Harm::Kind::out_of_reach:
            return {"out_of_reach", "the " + foot + " leg cannot reach its plant without a crouch" + outcome};
        case Harm::Kind::too_far:
            return {"stylised_cycle",
                    "keeping the " + foot + " foot to the ground moves a joint by over 10 cm" + outcome};
        case Harm::Kind::pose_change:
            break;
    }
    return {"pose_limit", "holding the " + foot + " foot changes the pose too much" + outcome};
}

class Solving {
public:
    Solving(const Study& study, const Body& body, const Footing& footing, const TakeOptions& options)
        : study_(study), body_(body), footing_(footing), options_(options) {}

    [[nodiscard]] Targets solve() {
        if (options_.solver != Solver::direct) {
            Targets targets = by_the_article();
            harms_ = harms_of(targets);
            return targets;
        }
        std::vector<Signal> holds(body_.legs.size(), Signal(body_.edges(), 1));
        for (int retry = 0;; ++retry) {
            Targets targets = direct_targets(body_, footing_, holds);
            restrain(targets, footing_.restraints, options_.strength, body_.dt);
            reach_smoothly(targets, body_, footing_);
            const std::vector<Harm> harms = harms_of(targets);
            if (retry == 0) {
                harms_ = harms;
            }
            if (harms.empty() || retry == most_retries) {
                return targets;
            }
            loosen(holds, harms, footing_, study_.loop, body_.dt, retry);
        }
    }

    /// Those of the first try.
    [[nodiscard]] const std::vector<Harm>& harms() const { return harms_; }

private:
    [[nodiscard]] Targets by_the_article() const {
        const auto weights = tabulate<Signal>(count(body_.legs), [&](int leg) {
            return plant_weights(footing_.contacts[leg].toe, body_, options_.threshold);
        });
        Targets targets = options_.solver == Solver::relax ? relax_targets(body_, footing_, weights, options_.relax)
                                                           : inertial_targets(body_, footing_, options_.inertial);
        restrain(targets, footing_.restraints, options_.strength, body_.dt);
        reach_softly(targets, body_, footing_, options_.leg_chain);
        return targets;
    }

    [[nodiscard]] std::vector<Harm> harms_of(const Targets& targets) const {
        const bool is_cycle = study_.motion == Motion::in_place && study_.loop.exists() && !options_.ground_speed &&
                              !footing_.floor.flattens;
        const Signal lift =
            tabulate<double>(body_.frames(), [&](int i) { return options_.strength * footing_.floor.lift[i]; });
        std::vector<Harm> harms = find_harm(body_, targets, lift, footing_.slip_share,
                                            is_cycle ? furthest_cycle_move : std::numeric_limits<double>::infinity());
        for (Harm& harm : harms) {
            harm.frames = overlap(harm.frames, study_.loop.own());
        }
        std::erase_if(harms, [](const Harm& harm) { return harm.frames.size() <= 0; });
        return harms;
    }

    const Study& study_;
    const Body& body_;
    const Footing& footing_;
    const TakeOptions& options_;
    std::vector<Harm> harms_;
};

/// `targets` in the file's own world and the clip's own frames.
Targets brought_back(Targets targets, const Study& study) {
    const auto back = [&](Path& offsets) {
        for (int frame = 0; frame < count(study.carries) && study.ground.turn != 0; ++frame) {
            offsets[frame] = study.carries[frame].inverse().turned(offsets[frame]);
        }
        offsets = rolled_up(std::move(offsets), study.loop);
    };
    back(targets.pelvis);
    for (LegTargets& leg : targets.legs) {
        back(leg.toe);
        back(leg.heel);
        leg.bend = rolled_up(std::move(leg.bend), study.loop);
        leg.tip_room = rolled_up(std::move(leg.tip_room), study.loop);
    }
    return targets;
}

std::optional<Correction> solved(const Study& study, const Body& body, const Footing& footing,
                                 const Character& character, const TakeOptions& options,
                                 std::vector<Warning>& warnings) {
    if (!has_something_to_gain(body, footing)) {
        return std::nullopt;
    }
    Solving solving(study, body, footing, options);
    Correction correction{study.frames, brought_back(solving.solve(), study)};
    for (const Harm& harm : solving.harms()) {
        Warning warning = warning_for(harm, character.legs[harm.leg].name, options.solver == Solver::direct);
        warning.start = study.frames.start + harm.frames.start - study.loop.margin;
        warning.end = warning.start + harm.frames.size();
        warning.foot = character.legs[harm.leg].name;
        warnings.push_back(std::move(warning));
    }
    return correction;
}

/// The root takes up the slip, or the travel of a moving ground, and the legs only what is left.
std::optional<Correction> following(const Study& study, const Character& character, const TakeOptions& options,
                                    std::vector<Warning>& warnings) {
    Ground slip{study.footing.slip};
    const Body body = carried(study.body, slip.carries(study.body.dt, study.loop.margin));
    Footing footing = study.footing;
    footing.slip = slip_of_plants(body, footing.stillness).velocity;
    for (Vec3& velocity : slip.velocity) {
        velocity *= options.strength;
    }
    std::vector<Carry> carries = slip.carries(body.dt, study.loop.margin);
    for (int frame = 0; frame < count(study.carries); ++frame) {
        carries[frame] = carries[frame].after(study.carries[frame]);
    }
    carries = slice(carries, study.loop.own());
    std::optional<Correction> correction = solved(study, body, footing, character, options, warnings);
    const auto moves = [](const Carry& carry) { return carry.shift.norm() > unseen || std::abs(carry.sine) > unseen; };
    if (!correction && std::any_of(carries.begin(), carries.end(), moves)) {
        Targets targets = no_change(body);
        reach_smoothly(targets, body, footing);
        correction = {study.frames, brought_back(std::move(targets), study)};
    }
    if (correction) {
        correction->carries = std::move(carries);
    }
    return correction;
}

}  // namespace

std::optional<Correction> correct(const Study& study, const Character& character, const TakeOptions& options,
                                  std::vector<Warning>& warnings) {
    if (options.strength <= 0 || !has_any(study.footing.contacts)) {
        return std::nullopt;
    }
    if (options.root == RootMode::follow && !study.ends_pinned) {
        return following(study, character, options, warnings);
    }
    return solved(study, study.body, study.footing, character, options, warnings);
}

}  // namespace footplant
