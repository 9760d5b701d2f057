#include "footplant/core/verify/correct_segment.h"

#include "footplant/core/analysis/sole_schedule.h"
#include "footplant/core/ik/article.h"

namespace footplant {
namespace {

/// A move of the whole body by less than this, in metres or radians, is not worth making.
constexpr double unseen_move = 0.001;

bool passes_limits(const Take& take, const SegmentAnalysis& segment) {
    constexpr double rounding = 1e-5;  // In radians.
    return std::ranges::any_of(take.model.character().legs, [&](const Leg& leg) {
        return std::ranges::max(past_limits(take.model.skeleton(), take.clip, leg.hinges, segment.part.frames)) >
               rounding;
    });
}

/// Adds the moves of the whole body that the settings ask for. Returns whether any of them shows.
bool add_whole_moves(Correction& correction, const SegmentAnalysis& segment, double strength) {
    correction.levelling = segment.levelling;
    correction.transforms = segment.removal;
    correction.extracted = segment.removed;
    const std::vector<GroundTransform> moves = following_moves(segment, strength);
    for (int frame = segment.loop.own().start; frame < segment.loop.own().end && !moves.empty(); ++frame) {
        correction.transforms.push_back(moves[frame].after(move_at(segment.transforms, frame)));
    }
    const auto shows = [](const GroundTransform& move) {
        return move.shift.norm() > unseen_move || std::abs(move.sine) > unseen_move;
    };
    return correction.levelling || correction.extracted.any() || std::ranges::any_of(correction.transforms, shows);
}

}  // namespace

std::optional<CorrectedSegment> correct_segment(const Take& take, const SegmentAnalysis& segment, const Bounds& bounds,
                                                const Effort& effort) {
    // The limbs are solved as if a root that follows had taken up all that it can.
    const std::vector<GroundTransform> moves = following_moves(segment, 1);
    const SharedBody body = transformed(over_still_ground(segment), moves);
    const bool is_solved = body->is_robot() ? soles_stray(segment, *body) || passes_limits(take, segment)
                                            : effort.overall() > 0 && has_something_to_gain(segment, *body);
    CorrectedSegment result;
    if (!is_solved) {
        result.correction = {segment.part.frames, {}, Path(segment.part.frames.size(), Vec3::Zero())};
    } else if (take.options.solver == Solver::direct) {
        result = solve_directly(take, segment, *body, moves, bounds, effort);
    } else {
        const Targets targets = article_targets(*body, segment, take.options, take.model.spread());
        result.correction = {segment.part.frames, leg_chain_turns(take.model, take.clip, segment, targets),
                             targets.pelvis};
    }
    const bool moves_whole = add_whole_moves(result.correction, segment, effort.strength);
    return is_solved || moves_whole ? std::optional(std::move(result)) : std::nullopt;
}

}  // namespace footplant
