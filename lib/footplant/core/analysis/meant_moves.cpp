#include "footplant/core/analysis/meant_moves.h"

namespace footplant {
namespace {

constexpr double longest_error = 0.17;       ///< m. A foot that is drawn further, beside a stiller one, is meant to be.
constexpr double least_pivot = radians(18);  ///< A foot that keeps turning one way by less only swivels.

/// How the feet move over the ground, by interval.
class FootMoves {
public:
    FootMoves(const Body& body, const ContactFeatures& features, const Ground& ground)
        : body_(body),
          features_(features),
          ground_(ground),
          size_(body.intervals()),
          sigma_(glitch_time / 2 / body.dt),
          stillest_(size_, -1) {
        for (int leg = 0; leg < count(body.legs); ++leg) {
            // Not less the drift, which would follow a skid.
            const Path velocity = tabulate<Vec3>(size_, [&](int i) {
                return horizontal(features.feet[leg].toe[i] - ground.at(i, body.legs[leg].toe[i]) -
                                  ground.share * features.pelvis[i]);
            });
            own_.push_back(blurred(velocity, sigma_));
            for (int i = 0; i < size_; ++i) {
                int& best = stillest_[i];
                best = is_down(leg, i) && (best < 0 || own_[leg][i].squaredNorm() < own_[best][i].squaredNorm()) ? leg
                                                                                                                 : best;
            }
        }
    }

    /// When even the stillest foot rides along with the hips, too fast for drift.
    [[nodiscard]] std::vector<FrameRange> skids() const {
        const Signal rides = tabulate<double>(size_, [&](int i) {
            const Vec3 foot = stillest_[i] < 0 ? Vec3::Zero() : own_[stillest_[i]][i];
            const Vec3 hips = (1 - ground_.share) * features_.pelvis[i] - ground_.at(i, body_.pelvis[i]);
            return (foot - hips).norm() < creep_speed + foot.norm() / 2 ? foot.norm() : 0;
        });
        const auto is_fast = [&](double speed) { return speed > std::max(fastest_error, ground_.fastest_drift); };
        std::vector<FrameRange> runs = runs_where(size_, [&](int i) { return rides[i] > creep_speed; });
        std::erase_if(runs, [&](FrameRange run) {
            return static_cast<double>(std::ranges::count_if(slice(rides, run), is_fast)) * body_.dt <= 2 * glitch_time;
        });
        return runs;
    }

    /// When a foot is drawn far over the floor, beside a stiller one.
    [[nodiscard]] std::vector<FrameRange> draws(int leg) const {
        const Path apart = tabulate<Vec3>(
            size_, [&](int i) { return is_slow(leg, i) ? Vec3(own_[leg][i] - own_[stillest_[i]][i]) : Vec3::Zero(); });
        std::vector<FrameRange> runs = runs_where(size_, [&](int i) { return apart[i].norm() > creep_speed; });
        std::erase_if(runs, [&](FrameRange run) { return sum_over(apart, run).norm() * body_.dt <= longest_error; });
        return runs;
    }

    /// Marks the end of a foot that swings about the other.
    void mark_pivots(FootStillness& moves, int leg) const {
        const FootFeatures& foot = features_.feet[leg];
        const Signal turns = tabulate<double>(size_, [&](int i) {
            const bool stands = is_slow(leg, i) || (is_down(leg, i) && foot.heel[i].norm() < resting_speed / 2);
            return stands ? yaw_rate(body_.legs[leg].foot(i), foot.heel[i] - foot.toe[i]) - ground_.turn : 0;
        });
        const Signal rates = blurred(turns, sigma_);
        for (const double sign : {1, -1}) {
            for (const FrameRange run : runs_where(size_, [&](int i) { return sign * rates[i] > least_pivot / 2; })) {
                if (sign * sum_over(turns, run) * body_.dt > least_pivot) {
                    const Vec3 toe = sum_over(own_[leg], run);
                    const Vec3 heel = toe + horizontal(sum_over(foot.heel, run) - sum_over(foot.toe, run));
                    fill(2 * heel.norm() < toe.norm() ? moves.toe : moves.heel, run, true);
                }
            }
        }
    }

private:
    [[nodiscard]] bool is_down(int leg, int i) const { return features_.feet[leg].height[i] < near_floor; }
    [[nodiscard]] bool is_slow(int leg, int i) const { return is_down(leg, i) && own_[leg][i].norm() < fastest_error; }

    const Body& body_;
    const ContactFeatures& features_;
    const Ground& ground_;
    int size_;
    double sigma_;
    std::vector<int> stillest_;  ///< Of the legs that are down, or -1.
    std::vector<Path> own_;      ///< By leg, the velocity of the toe.
};

}  // namespace

Stillness find_meant_moves(const Body& body, const ContactFeatures& features, const Ground& ground) {
    const FootMoves feet(body, features, ground);
    const std::vector<FrameRange> skids = feet.skids();
    Stillness moves;
    for (int leg = 0; leg < count(body.legs); ++leg) {
        Flags slides(body.intervals());
        for (const std::vector<FrameRange>& runs : {skids, feet.draws(leg)}) {
            std::ranges::for_each(runs, [&](FrameRange run) { fill(slides, run, true); });
        }
        moves.push_back({{slides, slides}});
        feet.mark_pivots(moves.back(), leg);
    }
    return moves;
}

}  // namespace footplant
