#include "footplant/core/outcome.h"

#include <utility>

namespace footplant {
namespace {

/// A change of the correction from one frame to the next that shows.
constexpr double visible_jump = 0.01;
/// `sound_support` grows by this share of the body's speed, since a run's frames of flight count toward `support`.
constexpr double support_per_speed = 0.1;
/// What may be added to a slide unseen, in m/s.
constexpr double unseen_slide = 0.002;
/// Planted toes that are faster than this are not still, in m/s.
constexpr double still_plant = 0.01;
/// Resting hands that are faster than this are warned of, in m/s.
constexpr double sliding_hand = 0.02;
// A measure that falls by less than this share of itself is no better. The limits take 2% of `support`, and 7% of
// `skate`, for no change.
constexpr double least_gain_in_support = 0.03;
constexpr double least_gain_in_others = 0.1;

std::string whole_centimetres(double metres) {
    return std::to_string(std::lround(100 * metres)) + " cm";
}

double typical_speed(const TakeResult& result, const Take& take) {
    const Path pelvis = take.model.path_of(take.clip, take.model.character().pelvis);
    const Signal speeds =
        tabulate<double>(count(pelvis) - 1, [&](int i) { return ground_speed(pelvis, i, 1 / result.fps); });
    return quantile(speeds, 0.5) + result.ground_speed * result.scale;
}

std::string reason_unchanged(const TakeResult& result, const Take& take, const SolvedTake& solved) {
    const auto all = [&](auto holds) { return std::ranges::all_of(solved.segments, holds); };
    if (std::string reason = reason_not_to_solve(take);
        !reason.empty() && (result.frames >= shortest_segment || !take.info.problem.empty())) {
        return reason;
    }
    if (solved.segments.empty()) {
        return "single_pose";
    }
    if (all([](const SegmentAnalysis& one) { return one.motion == Motion::airborne; })) {
        return "airborne";
    }
    if (all([](const SegmentAnalysis& one) { return !one.has_holds(); })) {
        return "no_contacts";
    }
    if (solved.is_limited) {
        return "would_harm";
    }
    return result.slides || result.before.slide > still_plant ? "still_slides" : "nothing_to_gain";
}

}  // namespace

std::string reason_not_to_solve(const Take& take) {
    if (!take.info.problem.empty()) {
        return "bad_sample";
    }
    if (!take.options.fps && take.info.fps < lowest_believed_fps) {
        return "implausible_fps";
    }
    return take.options.strength <= 0 ? "zero_strength" : "";
}

bool feet_slide(const Measures& measures, const TakeResult& result, const Take& take) {
    return measures.support > sound_support &&
           measures.support > sound_support + support_per_speed * typical_speed(result, take);
}

bool is_better(const TakeResult& result, double strength, bool has_given_labels) {
    const Measures& before = result.before;
    const Measures& after = *result.after;
    const auto falls = [&](double Measures::*measure, double share = least_gain_in_others) {
        return after.*measure < (1 - strength * share) * before.*measure;
    };
    return falls(&Measures::support, least_gain_in_support) ||
           (falls(&Measures::skate) && after.support <= before.support) ||
           (falls(&Measures::rest_slide, 0.5) && !(after.support > before.support + unseen_slide)) ||
           ((falls(&Measures::floor_gap) || falls(&Measures::past_limit)) &&
            !(after.support > before.support + unseen_slide)) ||
           (has_given_labels && (falls(&Measures::slide) || falls(&Measures::heel_slide)));
}

void describe_play_rate(TakeResult& result, double asked) {
    const auto set_rate = [&](Analysis& analysis) {
        if (analysis.ground_speed > 0) {
            analysis.play_rate = asked / analysis.ground_speed;
        }
    };
    set_rate(result);
    std::ranges::for_each(result.ranges, set_rate);
    if (result.play_rate) {
        result.warnings.push_back(
            {"play_rate",
             "the strides could not be fitted to --ground-speed and keep their length; play the take at " +
                 std::to_string(std::lround(100 * *result.play_rate)) + "% speed instead",
             0, result.frames});
    }
}

void describe_moves(TakeResult& result, const Take& take, const std::vector<SegmentAnalysis>& segments,
                    const Clip& written) {
    const auto moves_of = [&](const Clip& before, const Clip& after, int joint) {
        Path moves = take.model.path_of(after, joint);
        std::ranges::transform(moves, take.model.path_of(before, joint), moves.begin(), std::minus<>());
        return moves;
    };
    const Path moves = moves_of(take.clip, written, take.model.character().pelvis);
    const double furthest =
        horizontal(std::ranges::max(moves, {}, [](const Vec3& move) { return horizontal(move).norm(); })).norm();
    result.after->root_move = furthest;
    if (!result.root_follows && result.removed_travel.empty() &&
        furthest > take.options.max_root_move + visible_jump / 10) {
        result.warnings.push_back({"root_moved", "removing drift moved the pelvis by " + whole_centimetres(furthest) +
                                                     "; use --root keep to preserve its path"});
    }
    int last_edge = 0;
    for (const SegmentAnalysis& segment : segments) {
        for (const auto& [runs_on, edge] : {std::pair{segment.part.runs_on.first, segment.part.frames.start},
                                            {segment.part.runs_on.last, segment.part.frames.end}}) {
            if (!runs_on || edge == std::exchange(last_edge, edge)) {
                continue;
            }
            const Clip before = sampled(take.clip, {edge - 1, edge});
            const Clip after = sampled(written, {edge - 1, edge});
            double jump = 0;
            for (const int joint : take.model.moving_joints()) {
                const Path both = moves_of(before, after, joint);
                jump = std::max(jump, (both[1] - both[0]).norm());
            }
            if (jump > visible_jump) {
                result.warnings.push_back({"range_edge",
                                           "the pose jumps by " + whole_centimetres(jump) +
                                               " at the edge of the range; use --ends pinned to prevent that",
                                           edge - 1, edge + 1});
            }
        }
    }
}

void describe_outcome(TakeResult& result, const Take& take, const SolvedTake& solved) {
    const Measures& after = *result.after;
    const auto warn = [&](const char* code, const std::optional<Worst>& worst, const std::string& message) {
        const Worst place = worst.value_or(Worst{});
        result.warnings.push_back({code, message, place.frames.start, place.frames.end, place.foot});
    };
    // A slide that can no longer be measured has not been shown to be gone.
    const Measures& known = std::isnan(after.support) ? result.before : after;
    result.slides = feet_slide(known, result, take);
    if (result.slides && reason_not_to_solve(take).empty()) {
        warn("still_slides", known.worst_support,
             "the supporting foot still slides at " + whole_centimetres(known.support) +
                 "/s on average, and most in these frames; check the contacts there with --preview");
    }
    if (take.options.solver != Solver::direct && after.slide > result.before.slide + unseen_slide) {
        warn("made_worse", after.worst_slide,
             "planted toes slide more than in the input; use --solver direct to avoid this");
    }
    if (take.options.limbs == Limbs::legs && after.hand_slide > sliding_hand && reason_not_to_solve(take).empty()) {
        result.warnings.push_back(
            {"hands_slide",
             "resting hands slide at " + whole_centimetres(after.hand_slide) + "/s; use --limbs all to lock them", 0,
             result.frames});
    }
    if (!result.changed) {
        result.reason = reason_unchanged(result, take, solved);
    } else if (solved.is_limited || result.slides) {
        result.outcome = TakeOutcome::partly;
        result.reason = solved.is_limited ? "would_harm" : "still_slides";
    } else if (std::ranges::count(result.warnings, "made_worse", &Warning::code) > 0) {
        result.outcome = TakeOutcome::partly;
        result.reason = "made_worse";
    } else {
        result.outcome = TakeOutcome::cleaned;
    }
}

}  // namespace footplant
