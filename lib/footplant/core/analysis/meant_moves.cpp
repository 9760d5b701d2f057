#include "footplant/core/analysis/meant_moves.h"

namespace footplant {
namespace {

constexpr double longest_error = 0.17;       ///< m. A foot that is drawn further, beside a stiller one, is meant to be.
constexpr double least_pivot = radians(18);  ///< A foot that keeps turning one way by less only swivels.

/// Per interval: by leg the velocity of the toe over the ground, and which of the feet that are down is the stillest.
struct Toes {
    std::vector<Path> velocities;
    std::vector<int> stillest;  ///< -1 if none is down.
};

/// When even the stillest foot rides along with the hips, too fast for drift.
Flags find_skids(const Body& body, const ContactFeatures& features, const Ground& ground, const Toes& toes) {
    const Signal rides = tabulate<double>(body.intervals(), [&](int i) {
        const Vec3 foot = toes.stillest[i] < 0 ? Vec3::Zero() : toes.velocities[toes.stillest[i]][i];
        const Vec3 hips = (1 - ground.share) * features.pelvis[i] - ground.at(i, body.pelvis[i]);
        return (foot - hips).norm() < creep_speed + foot.norm() / 2 ? foot.norm() : 0;
    });
    const double fastest = std::max(fastest_error, ground.fastest_drift);
    const Flags is_fast = tabulate<std::uint8_t>(count(rides), [&](int i) { return rides[i] > fastest; });
    Flags skids(rides.size());
    for (const FrameRange run : runs_where(count(rides), [&](int i) { return rides[i] > creep_speed; })) {
        fill(skids, run, count_set(is_fast, run) * body.dt > 2 * glitch_time);
    }
    return skids;
}

/// Marks when a foot is drawn far over the floor beside a stiller one, and the end of it that swings about the other.
void mark_foot(FootStillness& moves, const Body& body, int leg, const FootFeatures& foot, const Toes& toes,
               const Ground& ground) {
    const Path& own = toes.velocities[leg];
    const auto is_slow = [&](int i) { return foot.height[i] < near_floor && own[i].norm() < fastest_error; };
    const auto gain = [&](int i) {
        return is_slow(i) ? Vec3(own[i] - toes.velocities[toes.stillest[i]][i]) : Vec3::Zero();
    };
    const Path apart = tabulate<Vec3>(count(own), gain);
    for (const FrameRange run : runs_where(count(own), [&](int i) { return apart[i].norm() > creep_speed; })) {
        if (sum_over(apart, run).norm() * body.dt > longest_error) {
            fill(moves.toe, run, true);
            fill(moves.heel, run, true);
        }
    }
    const Signal turns = tabulate<double>(count(own), [&](int i) {
        const bool stands = is_slow(i) || (foot.height[i] < near_floor && foot.heel[i].norm() < resting_speed / 2);
        return stands ? yaw_rate(body.legs[leg].foot(i), foot.heel[i] - foot.toe[i]) - ground.turn_at(i) : 0;
    });
    const Signal rates = blurred(turns, glitch_time / 2 / body.dt);
    for (const double sign : {1, -1}) {
        for (const FrameRange run : runs_where(count(own), [&](int i) { return sign * rates[i] > least_pivot / 2; })) {
            if (sign * sum_over(turns, run) * body.dt > least_pivot) {
                const Vec3 toe = sum_over(own, run);
                const Vec3 heel = toe + horizontal(sum_over(foot.heel, run) - sum_over(foot.toe, run));
                fill(2 * heel.norm() < toe.norm() ? moves.toe : moves.heel, run, true);
            }
        }
    }
}

/// A stance of a gait is as long as its foot can keep to the ground with a small change of pose. This marks the rest.
void mark_gait(FootStillness& moves, const Body& body, int leg, const ContactFeatures& features, const Ground& ground) {
    const FootFeatures& foot = features.feet[leg];
    const auto error = [&](int i) {
        const Vec3 passing = ground.at(i, body.legs[leg].toe[i]) + ground.share * features.pelvis[i];
        const Vec3 toe = horizontal(foot.toe[i] - passing);
        const Vec3 heel = horizontal(foot.heel[i] - passing);
        return toe.norm() < heel.norm() ? toe : heel;
    };
    const Path strayed = integrated(body.intervals(), body.dt, error);
    for (const FrameRange stride : runs_where(count(foot.swings), [&](int i) { return foot.swings[i] == 0; })) {
        FrameRange best{stride.start, stride.start};
        for (FrameRange part = best; ++part.end <= stride.end;) {
            while (part.size() > 0 && extent_of(strayed, {part.start, part.end + 1}) > longest_error) {
                ++part.start;
            }
            const auto rest = [&](FrameRange range) {
                return range.size() > 0 ? sum_over(foot.resting, range) + 0.01 * range.size() : 0;
            };
            best = rest(part) > rest(best) ? part : best;
        }
        for (const FrameRange rest : {FrameRange{stride.start, best.start}, FrameRange{best.end, stride.end}}) {
            fill(moves.toe, rest, true);
            fill(moves.heel, rest, true);
        }
    }
}

}  // namespace

Stillness find_meant_moves(const Body& body, const ContactFeatures& features, const Ground& ground) {
    Toes toes{{}, std::vector(body.intervals(), -1)};
    for (int leg = 0; leg < count(body.legs); ++leg) {
        // Not less the drift, which would follow a skid.
        const Path velocity = tabulate<Vec3>(body.intervals(), [&](int i) {
            return horizontal(features.feet[leg].toe[i] - ground.at(i, body.legs[leg].toe[i]) -
                              ground.share * features.pelvis[i]);
        });
        toes.velocities.push_back(blurred(velocity, glitch_time / 2 / body.dt));
        for (int i = 0; i < body.intervals(); ++i) {
            int& best = toes.stillest[i];
            const bool is_stiller = best < 0 || toes.velocities[leg][i].norm() < toes.velocities[best][i].norm();
            best = is_stiller && features.feet[leg].height[i] < near_floor ? leg : best;
        }
    }
    const Flags skids = find_skids(body, features, ground, toes);
    Stillness moves(body.legs.size(), {{skids, skids}});
    for (int leg = 0; leg < count(body.legs); ++leg) {
        mark_foot(moves[leg], body, leg, features.feet[leg], toes, ground);
        if (!features.feet[leg].swings.empty()) {
            mark_gait(moves[leg], body, leg, features, ground);
        }
    }
    return moves;
}

}  // namespace footplant
