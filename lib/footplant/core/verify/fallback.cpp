#include "footplant/core/verify/fallback.h"

#include <utility>

#include "footplant/core/solve/correct.h"
#include "footplant/core/verify/judge.h"
#include "footplant/core/verify/warnings.h"

namespace footplant {
namespace {

/// The share of the hold that is kept each time that a frame is blamed, after the first.
constexpr double kept_hold = 0.7;
/// A frame that has been blamed so many times keeps the input's pose.
constexpr int most_blame = 6;
/// A segment may be blamed so many times near its breaches, and as many times everywhere.
constexpr int most_retries = 2 * most_blame;
/// In seconds: how near a breach the blame falls, and over which the hold comes back.
constexpr double blame_time = 0.15;

/// One segment's way to a correction that breaks no limit.
class Attempt {
public:
    Attempt(const SegmentAnalysis& segment, const Take& take)
        : segment_(segment), take_(take), judge_(take, segment), blame_(segment.part.frames.size()) {
        if (segment.has_holds() || !segment.removal.empty()) {
            solve();
        }
    }

    [[nodiscard]] const std::optional<CorrectedSegment>& solved() const { return solved_; }

    /// Judges its part of the take as `edits` pose it, and solves again if it must. Returns whether the pose stands.
    bool accepts(const std::vector<TrackEdit>& edits) {
        if (!solved_ || is_accepted_) {
            return true;
        }
        const std::vector<Harm> breaches = judge_.breaches(edits);
        breaches_.insert(breaches_.end(), breaches.begin(), breaches.end());
        is_accepted_ = breaches.empty() || take_.options.solver != Solver::direct;
        if (!is_accepted_ && ++retries_ > most_retries) {
            // Not even the moves of the whole body that were asked for are within the limits.
            solved_.reset();
        } else if (!is_accepted_) {
            blame(breaches);
            solve();
        }
        return is_accepted_;
    }

    [[nodiscard]] Verdict verdict() const {
        const Character& character = take_.model.character();
        if (take_.options.solver != Solver::direct) {
            return {solved_.has_value(), false, warnings_of_breaches(breaches_, character, segment_.part.frames.start)};
        }
        Verdict verdict{solved_.has_value()};
        for (const Harm& slip : solved_ ? solved_->slips : std::vector<Harm>()) {
            verdict.warnings.push_back(warning_of_giving_way(slip, segment_, character, Shortfall::slide));
        }
        for (const FrameRange run : runs_where(count(blame_), [&](int i) { return blame_[i] > 0; })) {
            Harm cause =
                std::ranges::max(breaches_, {}, [&](const Harm& one) { return overlap(one.frames, run).size(); });
            cause.frames = run;
            const auto [least, most] = std::ranges::minmax(slice(blame_, run));
            const Shortfall shortfall = most == 1            ? Shortfall::heights
                                        : least < most_blame ? Shortfall::slide
                                                             : Shortfall::everything;
            verdict.warnings.push_back(warning_of_giving_way(cause, segment_, character, shortfall));
        }
        verdict.gave_way = !verdict.warnings.empty();
        return verdict;
    }

private:
    /// The heights of the feet are less sure than their stillness, so they are given up first.
    void solve() {
        const auto hold = [](int blame) {
            return blame >= most_blame ? 0 : std::pow(kept_hold, std::max(blame - 1, 0));
        };
        const auto levelling = [](int blame) { return blame == 0 ? 1 : 0; };
        solved_ = correct_segment(take_, segment_, judge_.bounds(),
                                  {take_.options.strength, by_blame(hold), by_blame(levelling)});
    }

    void blame(const std::vector<Harm>& breaches) {
        Flags blamed(blame_.size(), 2 * retries_ > most_retries ? 1 : 0);
        const int radius = frames_in(blame_time, segment_.body->dt);
        for (const Harm& breach : breaches) {
            fill(blamed, {breach.frames.start - radius, breach.frames.end + radius}, true);
        }
        for (int frame = 0; frame < count(blame_); ++frame) {
            blame_[frame] += blamed[frame];
        }
    }

    /// Per unrolled frame, a smooth signal that is nowhere above the `share` for that frame's blame.
    template <typename Share>
    [[nodiscard]] Signal by_blame(Share share) const {
        const Loop& loop = segment_.loop;
        Signal shares = tabulate<double>(loop.unrolled_frames(), [&](int i) { return share(blame_[loop.source(i)]); });
        const double sigma = blame_time / 2 / segment_.body->dt;
        return retries_ == 0 ? shares : blurred(running_minimum(shares, static_cast<int>(3 * sigma)), sigma);
    }

    const SegmentAnalysis& segment_;
    const Take& take_;
    Judge judge_;
    std::vector<int> blame_;  ///< Per frame, how many times a breach was near it.
    std::optional<CorrectedSegment> solved_;
    std::vector<Harm> breaches_;  ///< Of every pose that was judged.
    int retries_ = 0;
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
            if (const std::optional<CorrectedSegment>& solved = attempt.solved()) {
                corrections.push_back(solved->correction);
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
