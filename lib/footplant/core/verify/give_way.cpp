#include "footplant/core/verify/give_way.h"

#include <utility>

#include "footplant/core/solve/correct.h"
#include "footplant/core/verify/limits.h"
#include "footplant/core/verify/warnings.h"

namespace footplant {
namespace {

// How many times each remedy is tried. After the last, the segment is left.
constexpr int loosenings_by_forecast = 5;
constexpr int loosenings_by_breach = 2;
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
/// The share of the correction that a fade keeps. Less than the second is none.
constexpr double kept_by_fade = 0.6;
constexpr double least_share = 0.2;
constexpr double fade_sigma = 0.1;

Limits limits_for(const SegmentAnalysis& segment, const TakeOptions& options) {
    constexpr double lifted = std::numeric_limits<double>::infinity();
    // The feet of a stride lie about this far from the pelvis, and a tilt moves them in proportion.
    constexpr double stride_reach = 1;
    const double slope = segment.floor.gradient.norm();
    const double tilt = segment.floor.flattens && slope > gentlest_slope ? slope * stride_reach : 0;
    Limits limits{.root_move = segment.root_follows ? lifted : options.max_root_move};
    limits.leg_move += options.ground_speed && segment.ground.moves() ? lifted : tilt;
    limits.crouch += tilt;
    limits.added_seam += segment.loop.is_open ? 0 : lifted;
    return limits;
}

/// One segment's way to a correction that breaks no limit.
class Attempt {
public:
    Attempt(const SegmentAnalysis& segment, const Take& take, SharedBody body)
        : segment_(segment),
          take_(take),
          body_(std::move(body)),
          concessions_{std::vector(body_->legs.size(), Signal(segment.loop.unrolled_frames() - 1, 1))},
          shares_(segment.frames.size(), 1) {
        if (has_any(segment.contacts)) {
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

    /// Judges its part of `posed`, the whole take, and gives way if it must. Returns whether the pose stands.
    bool accepts(const SharedBody& posed) {
        if (!solution_ || is_accepted_) {
            return true;
        }
        const SharedBody before = own_frames(body_, segment_, false);
        const SharedBody after = own_frames(posed, segment_, segment_.root_follows);
        const Character& character = take_.model.character();
        breaches_ = find_breaches(*before, *after, limits_for(segment_, take_.options),
                                  character.leg_length * character.scale / reference_leg_length);
        is_accepted_ = breaches_.empty() || take_.options.solver != Solver::direct;
        if (!is_accepted_) {
            give_way();
        }
        return is_accepted_;
    }

    [[nodiscard]] Verdict verdict() const {
        Verdict verdict{solution_.has_value(), !causes_.empty(), solution_ && segment_.root_follows};
        const Character& character = take_.model.character();
        if (take_.options.solver != Solver::direct && solution_) {
            verdict.warnings = warnings_of_harm(solution_->harms, breaches_, character);
        } else if (verdict.gave_way) {
            verdict.warnings = warnings_of_concessions(causes_, kept_shares(), character);
        }
        for (Warning& warning : verdict.warnings) {
            warning.start += segment_.frames.start;
            warning.end += segment_.frames.start;
        }
        return verdict;
    }

private:
    /// Loosens what the leg chain foresees to do harm, which needs no posing.
    void solve() {
        solution_ = solve_segment(segment_, body_, take_.options, concessions_);
        while (take_.options.solver == Solver::direct && solution_ && !solution_->harms.empty() &&
               loosenings_ < loosenings_by_forecast) {
            loosen(solution_->harms);
            solution_ = solve_segment(segment_, body_, take_.options, concessions_);
        }
    }

    void give_way() {
        const auto breaks = [&](Harm::Kind kind) { return std::ranges::count(breaches_, kind, &Harm::kind) > 0; };
        if (breaks(Harm::Kind::root_move) && stiffenings_ < most_stiffenings) {
            ++stiffenings_;
            concessions_.path_stiffness *= solution_->drift.empty() ? path_stiffening : 1;
            concessions_.follows_drift = false;
            solve();
        } else if (!breaks(Harm::Kind::seam) && fades_ == 0 && breach_loosenings_++ < loosenings_by_breach) {
            loosen(breaches_);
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

    /// Loosens the hold on the steps that `harms` are in or near: alike in every cycle of a loop.
    void loosen(const std::vector<Harm>& harms) {
        causes_.insert(causes_.end(), harms.begin(), harms.end());
        for (int leg = 0; leg < count(concessions_.holds); ++leg) {
            // The legs pull on one pelvis, so a harm that outlasts its own leg's loosening is the others' too.
            const Signal blame = blame_of(harms, [&](const Harm& harm) {
                return harm.leg == leg || harm.leg == Harm::every_leg || loosenings_ > 1;
            });
            for (const Plant& step : segment_.steps[leg]) {
                // The harm of a long stance is local, and the rest of it can still be held.
                const Signal calm = running_minimum(
                    tabulate<double>(step.size(), [&](int i) { return -blame[segment_.loop.source(step.start + i)]; }),
                    frames_in(loosening_time, body_->dt));
                for (int i = 0; i + 1 < step.size(); ++i) {
                    const double share = calm[i] < 0 ? std::max(loosening / -calm[i], greatest_loosening) : 1;
                    concessions_.holds[leg][step.start + i] *= std::pow(share, 1 + loosenings_ / 2.0);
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
        const bool moves_as_a_whole = !solution_->drift.empty() || segment_.root_follows;
        if (++fades_ > most_fades + 1 || (!moves_as_a_whole && std::ranges::max(blended_shares()) < least_share)) {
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

VerifiedEdits solve_within_limits(const Take& take, const SharedBody& body,
                                  const std::vector<SegmentAnalysis>& segments,
                                  const std::function<void(Stage)>& on_stage) {
    on_stage(Stage::solve);
    std::vector<Attempt> attempts;
    attempts.reserve(segments.size());
    for (const SegmentAnalysis& segment : segments) {
        attempts.emplace_back(segment, take, body);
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
        result.edits = joint_edits(take.model, take.clip, *body, std::exchange(corrections, {}));
        if (result.edits.empty()) {
            break;
        }
        const auto posed =
            std::make_shared<const Body>(take.model.body_of(with_edits(take.clip, result.edits), body->dt));
        stands = true;
        for (Attempt& attempt : attempts) {
            stands = attempt.accepts(posed) && stands;
        }
    }
    for (const Attempt& attempt : attempts) {
        result.verdicts.push_back(attempt.verdict());
    }
    return result;
}

}  // namespace footplant
