#include "footplant/core/verify/fallback.h"

#include <utility>

#include "footplant/core/verify/correct_segment.h"
#include "footplant/core/verify/limit_checker.h"
#include "footplant/core/verify/warnings.h"

namespace footplant {
namespace {

// Where a limit is broken the solver backs off: it holds the feet less firmly there, and solves again.
/// The share of the hold that is kept at each back-off after the first.
constexpr double kept_hold = 0.7;
/// After so many back-offs a frame keeps the input's pose.
constexpr int most_backoffs = 6;
/// A segment may back off so many times near its violations, and as many times everywhere.
constexpr int most_retries = 2 * most_backoffs;
/// In seconds: how far around a violation it backs off, and over which the hold comes back.
constexpr double backoff_time = 0.15;

/// Solves one segment until its correction breaks no limit.
class SegmentSolver {
public:
    SegmentSolver(const SegmentAnalysis& segment, const Take& take)
        : segment_(segment), take_(take), checker_(take, segment), backoffs_(segment.part.frames.size()) {
        if (segment.has_holds() || !segment.removal.empty()) {
            solve();
        }
    }

    [[nodiscard]] const std::optional<CorrectedSegment>& solved() const { return solved_; }

    /// Checks its part of the take as `edits` pose it, and solves again if it must. Returns whether the pose stands.
    bool accepts(const std::vector<TrackEdit>& edits) {
        if (!solved_ || is_accepted_) {
            return true;
        }
        const std::vector<Violation> violations = checker_.violations(edits);
        violations_.insert(violations_.end(), violations.begin(), violations.end());
        is_accepted_ = violations.empty() || take_.options.solver != Solver::direct;
        if (!is_accepted_ && ++retries_ > most_retries) {
            // Not even the moves of the whole body that were asked for are within the limits.
            solved_.reset();
        } else if (!is_accepted_) {
            back_off(violations);
            solve();
        }
        return is_accepted_;
    }

    [[nodiscard]] Verdict verdict() const {
        const Character& character = take_.model.character();
        if (take_.options.solver != Solver::direct) {
            return {solved_.has_value(), false,
                    warnings_of_violations(violations_, character, segment_.part.frames.start)};
        }
        Verdict verdict{solved_.has_value()};
        for (const Violation& slip : solved_ ? solved_->slips : std::vector<Violation>()) {
            verdict.warnings.push_back(warning_of_shortfall(slip, segment_, character, Shortfall::slide));
        }
        for (const FrameRange run : runs_where(count(backoffs_), [&](int i) { return backoffs_[i] > 0; })) {
            Violation cause = std::ranges::max(violations_, {},
                                               [&](const Violation& one) { return overlap(one.frames, run).size(); });
            cause.frames = run;
            const auto [least, most] = std::ranges::minmax(slice(backoffs_, run));
            const Shortfall shortfall = most == 1               ? Shortfall::heights
                                        : least < most_backoffs ? Shortfall::slide
                                                                : Shortfall::everything;
            verdict.warnings.push_back(warning_of_shortfall(cause, segment_, character, shortfall));
        }
        verdict.is_limited = !verdict.warnings.empty();
        return verdict;
    }

private:
    /// The heights of the feet are less sure than their stillness, so they are given up first.
    void solve() {
        const auto hold = [](int backoffs) {
            return backoffs >= most_backoffs ? 0 : std::pow(kept_hold, std::max(backoffs - 1, 0));
        };
        const auto levelling = [](int backoffs) { return backoffs == 0 ? 1 : 0; };
        solved_ = correct_segment(take_, segment_, checker_.bounds(),
                                  {take_.options.strength, by_backoffs(hold), by_backoffs(levelling)});
    }

    void back_off(const std::vector<Violation>& violations) {
        Flags is_near(backoffs_.size(), 2 * retries_ > most_retries ? 1 : 0);
        const int radius = frames_in(backoff_time, segment_.body->dt);
        for (const Violation& violation : violations) {
            fill(is_near, {violation.frames.start - radius, violation.frames.end + radius}, true);
        }
        for (int frame = 0; frame < count(backoffs_); ++frame) {
            backoffs_[frame] += is_near[frame];
        }
    }

    /// Per unrolled frame, a smooth signal that is nowhere above the `share` for that frame's back-offs.
    template <typename Share>
    [[nodiscard]] Signal by_backoffs(Share share) const {
        const Loop& loop = segment_.loop;
        Signal shares =
            tabulate<double>(loop.unrolled_frames(), [&](int i) { return share(backoffs_[loop.source(i)]); });
        const double sigma = backoff_time / 2 / segment_.body->dt;
        return retries_ == 0 ? shares : blurred(running_minimum(shares, static_cast<int>(3 * sigma)), sigma);
    }

    const SegmentAnalysis& segment_;
    const Take& take_;
    LimitChecker checker_;
    std::vector<int> backoffs_;  ///< Per frame, how many times a violation was near it.
    std::optional<CorrectedSegment> solved_;
    std::vector<Violation> violations_;  ///< Of every pose that was checked.
    int retries_ = 0;
    bool is_accepted_ = false;
};

}  // namespace

VerifiedEdits solve_within_limits(const Take& take, const std::vector<SegmentAnalysis>& segments,
                                  const std::function<void(Stage)>& on_stage) {
    on_stage(Stage::solve);
    std::vector<SegmentSolver> solvers;
    solvers.reserve(segments.size());
    for (const SegmentAnalysis& segment : segments) {
        solvers.emplace_back(segment, take);
    }
    on_stage(Stage::pose);
    VerifiedEdits result;
    for (bool stands = false; !stands;) {
        std::vector<Correction> corrections;
        for (const SegmentSolver& solver : solvers) {
            if (const std::optional<CorrectedSegment>& solved = solver.solved()) {
                corrections.push_back(solved->correction);
            }
        }
        result.edits = joint_edits(take.model, take.clip, std::exchange(corrections, {}));
        if (result.edits.empty()) {
            break;
        }
        stands = true;
        for (SegmentSolver& solver : solvers) {
            stands = solver.accepts(result.edits) && stands;
        }
    }
    for (const SegmentSolver& solver : solvers) {
        result.verdicts.push_back(solver.verdict());
    }
    return result;
}

}  // namespace footplant
