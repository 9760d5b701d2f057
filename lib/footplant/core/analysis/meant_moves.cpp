#include "footplant/core/analysis/meant_moves.h"

namespace footplant {

Stillness find_meant_moves(const Body& body, const ContactFeatures& features, const Ground& ground,
                           const TrackingOptions& options) {
    const int size = features.intervals();
    const int legs = count(body.legs);
    const double sigma = options.glitch_time / 2 / body.dt;
    // Not less the drift, which would follow a skid.
    const auto own = tabulate<Path>(legs, [&](int leg) {
        return blurred(tabulate<Vec3>(size,
                                      [&](int i) {
                                          return horizontal(features.feet[leg].toe[i] -
                                                            ground.at(i, body.legs[leg].toe[i]) -
                                                            ground.share * features.pelvis[i]);
                                      }),
                       sigma);
    });
    const auto is_down = [&](int leg, int i) { return features.feet[leg].height[i] < options.near_floor; };
    const auto stillest = tabulate<int>(size, [&](int i) {
        int best = -1;
        for (int leg = 0; leg < legs; ++leg) {
            best = is_down(leg, i) && (best < 0 || own[leg][i].squaredNorm() < own[best][i].squaredNorm()) ? leg : best;
        }
        return best;
    });
    Stillness moves(legs, {{Flags(size), Flags(size)}});
    const auto mark = [&](int leg, FrameRange run) {
        fill(moves[leg].toe, run, true);
        fill(moves[leg].heel, run, true);
    };

    const Signal rides = tabulate<double>(size, [&](int i) {
        const Vec3 foot = stillest[i] < 0 ? Vec3::Zero() : own[stillest[i]][i];
        const Vec3 hips = (1 - ground.share) * features.pelvis[i] - ground.at(i, body.pelvis[i]);
        return (foot - hips).norm() < options.creep + foot.norm() / 2 ? foot.norm() : 0;
    });
    for (const FrameRange run : runs_where(size, [&](int i) { return rides[i] > options.creep; })) {
        const auto is_fast = [&](double speed) { return speed > std::max(options.slowest_skid, ground.fastest_drift); };
        const bool skids =
            static_cast<double>(std::ranges::count_if(slice(rides, run), is_fast)) * body.dt > 2 * options.glitch_time;
        for (int leg = 0; leg < legs && skids; ++leg) {
            mark(leg, run);
        }
    }
    for (int leg = 0; leg < legs; ++leg) {
        const FootFeatures& foot = features.feet[leg];
        const auto is_slow = [&](int i) { return is_down(leg, i) && own[leg][i].norm() < options.slowest_skid; };
        const Path apart = tabulate<Vec3>(
            size, [&](int i) { return is_slow(i) ? Vec3(own[leg][i] - own[stillest[i]][i]) : Vec3::Zero(); });
        for (const FrameRange run : runs_where(size, [&](int i) { return apart[i].norm() > options.creep; })) {
            if (sum_over(apart, run).norm() * body.dt > options.longest_error) {
                mark(leg, run);
            }
        }
        const Signal turns = tabulate<double>(size, [&](int i) {
            const bool stands = is_slow(i) || (is_down(leg, i) && foot.heel[i].norm() < options.heel_speed);
            return stands ? yaw_rate(body.legs[leg].foot(i), foot.heel[i] - foot.toe[i]) - ground.turn : 0;
        });
        const Signal rates = blurred(turns, sigma);
        for (const double sign : {1, -1}) {
            for (const FrameRange run :
                 runs_where(size, [&](int i) { return sign * rates[i] > options.least_pivot / 2; })) {
                if (sign * sum_over(turns, run) * body.dt > options.least_pivot) {
                    const Vec3 toe = sum_over(own[leg], run);
                    const Vec3 heel = toe + horizontal(sum_over(foot.heel, run) - sum_over(foot.toe, run));
                    fill(2 * heel.norm() < toe.norm() ? moves[leg].toe : moves[leg].heel, run, true);
                }
            }
        }
    }
    return moves;
}

}  // namespace footplant
