#include "footplant/core/verify/give_way.h"

#include <utility>

#include "footplant/core/solve/correct.h"
#include "footplant/core/verify/limits.h"
#include "footplant/core/verify/warnings.h"

namespace footplant {
namespace {

// How many times each remedy is tried. After the last, the segment is left.
constexpr int loosenings_by_forecast = 5;
constexpr int loosenings_by_breach = 4;
constexpr int most_stiffenings = 4;
constexpr int local_fades = 12;
constexpr int most_fades = 15;

/// A plant that is this near in time to some harm shares the blame for it.
constexpr double blame_time = 0.15;
constexpr double loosening_time = 0.7;
/// A hold is loosened by a little more than the harm asks, and by more at each retry.
constexpr double loosening = 0.93;
/// Harm grows faster than the hold does, so one retry takes no more than this.
constexpr double greatest_loosening = 0.65;
constexpr double path_stiffening = 6;
constexpr double clearing_step = 0.25;
/// A correction that had to fade is dropped if it leaves more than this share of both `support` and `skate`.
constexpr double least_gain = 0.9;
constexpr double stiffest_knee = 4;
/// The share of the correction that a fade keeps. Less than the second is none.
constexpr double kept_by_fade = 0.6;
constexpr double least_share = 0.2;
constexpr double fade_sigma = 0.1;

Limits limits_for(const SegmentAnalysis& segment, const TakeOptions& options) {
    constexpr double lifted = std::numeric_limits<double>::infinity();
    Limits limits{.root_move = segment.root_follows ? lifted : options.max_root_move / (segment.levelling ? 2 : 1)};
    limits.leg_move += options.ground_speed && segment.ground.moves() ? lifted : 0;
    limits.added_seam += segment.loop.is_open ? 0 : lifted;
    return limits;
}

/// A tilt that the user asked to be taken out is no part of the input that a result is held to.
SharedBody without_tilt(const SharedBody& body, const Floor& floor) {
    if (!floor.flattens || floor.gradient.norm() <= gentlest_slope) {
        return body;
    }
    const auto levelled = [&](const Path& path) {
        return tabulate<Vec3>(count(path),
                              [&](int i) -> Vec3 { return path[i] - Vec3(0, floor.gradient.dot(path[i]), 0); });
    };
    return std::make_shared<Body>(map_paths(*body, levelled, std::identity()));
}

/// Lets go of the ends of a stance, the faster first, until `share` of its slide is held. What is held stays exact, so
/// a second pass finds nothing more to take. Returns false if it is too short for that.
bool shorten(Signal& holds, FrameRange stance, double share, const Path& toe) {
    while (holds[stance.start] == 0 && stance.size() > 1) {
        ++stance.start;
    }
    while (holds[stance.end - 1] == 0 && stance.size() > 1) {
        --stance.end;
    }
    const auto slide = [&](int i) { return ground_speed(toe, i, 1); };
    double excess =
        (1 - share) *
        sum_over(tabulate<double>(stance.size(), [&](int i) { return slide(stance.start + i); }), {0, stance.size()});
    const bool can_shorten = stance.size() > 1;
    while (excess > 0 && stance.size() > 1) {
        const int end = slide(stance.start) > slide(stance.end - 1) ? stance.start++ : --stance.end;
        holds[end] = 0;
        excess -= slide(end);
    }
    return can_shorten;
}

/// One segment's way to a correction that breaks no limit.
class Attempt {
public:
    Attempt(const SegmentAnalysis& segment, const Take& take)
        : segment_(segment),
          take_(take),
          body_(segment.body),
          concessions_{std::vector(body_->legs.size(), Signal(segment.loop.unrolled_frames() - 1, 1))},
          shares_(segment.frames.size(), 1) {
        if (has_any(segment.contacts) || !segment.removal.empty()) {
            solve();
        }
    }

    [[nodiscard]] std::optional<Correction> correction() const {
        if (!solution_) {
            return std::nullopt;
        }
        Correction correction = solution_->correction;
        const Signal shares = blended_shares();
        const auto take_share = [&](Path& offsets) {
            for (int frame = 0; frame < count(offsets); ++frame) {
                offsets[frame] *= shares[frame];
                offsets[frame] += solution_->drift.empty() ? Vec3::Zero() : solution_->drift[frame];
            }
        };
        take_share(correction.targets.pelvis);
        for (LegTargets& leg : correction.targets.legs) {
            take_share(leg.toe);
            take_share(leg.heel);
            std::ranges::transform(leg.bend, shares, leg.bend.begin(), std::multiplies());
        }
        return correction;
    }

    /// Judges its part of the take as `edits` pose it, and gives way if it must. Returns whether the pose stands.
    bool accepts(const std::vector<TrackEdit>& edits) {
        if (!solution_ || is_accepted_) {
            return true;
        }
        const SharedBody before = without_tilt(own_frames(body_, segment_, false), segment_.floor);
        const auto posed =
            std::make_shared<const Body>(take_.model.body_of(take_.clip, body_->dt, segment_.frames, edits));
        const SharedBody after = own_frames(posed, segment_, true);
        const Character& character = take_.model.character();
        breaches_ = find_breaches(*before, *after, limits_for(segment_, take_.options),
                                  character.leg_length * character.scale / reference_leg_length, take_.model.spread());
        is_accepted_ = breaches_.empty() || take_.options.solver != Solver::direct;
        if (!is_accepted_) {
            give_way();
        } else if (fades_ > 0 && !moves_as_a_whole() &&
                   !gains(measure_unlabelled(*before), measure_unlabelled(*after))) {
            solution_.reset();
            return false;
        }
        return is_accepted_;
    }

    [[nodiscard]] Verdict verdict() const {
        Verdict verdict{solution_.has_value(), !causes_.empty()};
        const Character& character = take_.model.character();
        if (take_.options.solver != Solver::direct && solution_) {
            verdict.warnings = warnings_of_harm(solution_->harms, breaches_, character);
        } else if (verdict.gave_way) {
            verdict.warnings = warnings_of_concessions(causes_, kept_shares(), character);
        }
        if (solution_ && concessions_.leaves_heights) {
            verdict.warnings.push_back(
                {"gave_way", "levelling the plants makes the toes skate more, so heights are left as they are", 0,
                 segment_.frames.size()});
        }
        for (Warning& warning : verdict.warnings) {
            if (segment_.motion == Motion::in_place && segment_.loop.exists() && warning.code == "gave_way") {
                warning.code = "stylised_cycle";
            }
            warning.start += segment_.frames.start;
            warning.end += segment_.frames.start;
        }
        return verdict;
    }

private:
    static bool gains(const UnlabelledMeasures& before, const UnlabelledMeasures& after) {
        return after.support.mean() < least_gain * before.support.mean() ||
               after.skate.mean() < least_gain * before.skate.mean();
    }

    [[nodiscard]] bool moves_as_a_whole() const {
        return !solution_->drift.empty() || segment_.root_follows || segment_.levelling || !segment_.removal.empty();
    }

    /// Loosens what the leg chain foresees to do harm, which needs no posing.
    void solve() {
        solution_ = solve_segment(segment_, take_.options, concessions_, take_.model.spread());
        while (take_.options.solver == Solver::direct && solution_ && !solution_->harms.empty() &&
               loosenings_ < loosenings_by_forecast) {
            loosen(solution_->harms, true);
            solution_ = solve_segment(segment_, take_.options, concessions_, take_.model.spread());
        }
    }

    void give_way() {
        const auto breaks = [&](Harm::Kind kind) { return std::ranges::count(breaches_, kind, &Harm::kind) > 0; };
        if (breaks(Harm::Kind::root_move) && stiffenings_ < most_stiffenings) {
            ++stiffenings_;
            concessions_.path_stiffness *= solution_->drift.empty() ? path_stiffening : 1;
            concessions_.follows_drift = false;
            solve();
        } else if (breaks(Harm::Kind::jerk) && !concessions_.spares_jerk) {
            concessions_.spares_jerk = true;
            concessions_.clearing = concessions_.clearing.value_or(0);
            solve();
        } else if (breaks(Harm::Kind::skate) && !concessions_.leaves_heights) {
            // Levelling the plants can bring the floor up to toes that swing low. Raise those, or else do not level.
            const double clearing = concessions_.clearing.value_or(segment_.damage.dragging);
            concessions_.leaves_heights = clearing >= 1 || breaks(Harm::Kind::jerk);
            concessions_.clearing = std::min(clearing + clearing_step, 1.0);
            if (concessions_.leaves_heights) {
                causes_.push_back({Harm::Kind::skate, Harm::every_leg, {0, segment_.frames.size()}});
            }
            solve();
        } else if (breaks(Harm::Kind::pop) && concessions_.knee_stiffness < stiffest_knee) {
            concessions_.knee_stiffness *= 2;
            solve();
        } else if (!breaks(Harm::Kind::seam) && fades_ == 0 && breach_loosenings_++ < loosenings_by_breach) {
            loosen(breaches_, false);
            solve();
        } else {
            fade();
        }
    }

    /// Per frame of the segment, the worst severity of the harms near it that `counts`.
    template <typename Counts>
    [[nodiscard]] Signal blame_of(const std::vector<Harm>& harms, Counts counts) const {
        const Loop& loop = segment_.loop;
        Signal blame(loop.frames);
        for (const Harm& harm : harms) {
            const FrameRange near = widened({harm.frames.start + loop.margin, harm.frames.end + loop.margin},
                                            frames_in(blame_time, body_->dt), loop.unrolled_frames());
            for (int frame = near.start; frame < near.end && counts(harm); ++frame) {
                blame[loop.source(frame)] = std::max(blame[loop.source(frame)], harm.severity);
            }
        }
        return blame;
    }

    /// Loosens the hold on the steps that `harms` are in or near: alike in every cycle of a loop. If it `shortens`
    /// short stances instead, the pose is spared, but the feet are no smoother for it.
    void loosen(const std::vector<Harm>& harms, bool shortens) {
        causes_.insert(causes_.end(), harms.begin(), harms.end());
        const SharedBody still = over_still_ground(segment_);
        const Stillness stillness = stillness_of(unrolled(segment_.contacts, segment_.loop), still->frames());
        for (int leg = 0; leg < count(concessions_.holds); ++leg) {
            // The legs pull on one pelvis, so a harm that outlasts its own leg's loosening is the others' too.
            const Signal blame = blame_of(harms, [&](const Harm& harm) {
                return harm.leg == leg || harm.leg == Harm::every_leg || loosenings_ > 1;
            });
            Signal& holds = concessions_.holds[leg];
            for (const FrameRange stance : stillness[leg].stances()) {
                // The harm of a long stance is local, and the rest of it can still be held.
                const Signal calm = running_minimum(
                    tabulate<double>(stance.size(),
                                     [&](int i) { return -blame[segment_.loop.source(stance.start + i)]; }),
                    frames_in(loosening_time, body_->dt));
                const auto share = [&](double severity) {
                    return severity > 0 ? std::pow(std::max(loosening / severity, greatest_loosening),
                                                   shortens ? 1 + loosenings_ / 2.0 : 1)
                                        : 1;
                };
                if (shortens && stance.size() * body_->dt < loosening_time &&
                    shorten(holds, stance, share(-std::ranges::min(calm)), still->legs[leg].toe)) {
                    continue;
                }
                for (int i = 0; i < stance.size(); ++i) {
                    holds[stance.start + i] *= share(-calm[i]);
                }
            }
        }
        ++loosenings_;
    }

    void fade() {
        causes_.insert(causes_.end(), breaches_.begin(), breaches_.end());
        const Signal blame = blame_of(breaches_, [](const Harm& /*any*/) { return true; });
        for (int frame = 0; frame < count(shares_); ++frame) {
            const double less = kept_by_fade * shares_[frame];
            if (blame[frame] > 0 || fades_ >= local_fades) {
                shares_[frame] = less < least_share ? 0 : less;
            }
        }
        if (++fades_ > most_fades + 1 || (!moves_as_a_whole() && std::ranges::max(blended_shares()) < least_share)) {
            solution_.reset();
        }
    }

    /// Nowhere more than `shares_`, smooth, and periodic in a loop.
    [[nodiscard]] Signal blended_shares() const {
        if (fades_ == 0) {
            return shares_;
        }
        const Loop& loop = segment_.loop;
        const double sigma = fade_sigma / body_->dt;
        const Signal unrolled =
            tabulate<double>(loop.unrolled_frames(), [&](int i) { return shares_[loop.source(i)]; });
        return slice(blurred(running_minimum(unrolled, static_cast<int>(3 * sigma)), sigma), loop.own());
    }

    /// By leg and frame, how much of the whole correction is written.
    [[nodiscard]] std::vector<Signal> kept_shares() const {
        std::vector<Signal> kept(body_->legs.size(), solution_ ? blended_shares() : Signal(shares_.size()));
        for (int leg = 0; leg < count(kept); ++leg) {
            const Signal& holds = concessions_.holds[leg];
            for (int frame = 0; frame < count(shares_); ++frame) {
                kept[leg][frame] *= holds[std::min(segment_.loop.margin + frame, count(holds) - 1)];
            }
        }
        return kept;
    }

    const SegmentAnalysis& segment_;
    const Take& take_;
    SharedBody body_;
    Concessions concessions_;
    Signal shares_;  ///< Per frame, of the correction.
    std::optional<Solution> solution_;
    std::vector<Harm> breaches_;  ///< Of the pose that was judged last.
    std::vector<Harm> causes_;    ///< All that it gave way to.
    int loosenings_ = 0;
    int breach_loosenings_ = 0;
    int stiffenings_ = 0;
    int fades_ = 0;
    bool is_accepted_ = false;
};

}  // namespace

VerifiedEdits solve_within_limits(const Take& take, const std::vector<SegmentAnalysis>& segments,
                                  const std::function<void(Stage)>& on_stage) {
    on_stage(Stage::solve);
    std::vector<Attempt> attempts;
    attempts.reserve(segments.size());
    for (const SegmentAnalysis& segment : segments) {
        attempts.emplace_back(segment, take);
    }
    on_stage(Stage::pose);
    VerifiedEdits result;
    for (bool stands = false; !stands;) {
        std::vector<Correction> corrections;
        for (const Attempt& attempt : attempts) {
            if (std::optional<Correction> correction = attempt.correction()) {
                corrections.push_back(std::move(*correction));
            }
        }
        result.edits = joint_edits(take.model, take.clip, std::exchange(corrections, {}));
        if (result.edits.empty()) {
            break;
        }
        stands = true;
        for (Attempt& attempt : attempts) {
            stands = attempt.accepts(result.edits) && stands;
        }
    }
    for (const Attempt& attempt : attempts) {
        result.verdicts.push_back(attempt.verdict());
    }
    return result;
}

}  // namespace footplant
