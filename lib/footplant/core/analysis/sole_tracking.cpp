#include "footplant/core/analysis/sole_tracking.h"

#include "footplant/core/analysis/meant_moves.h"
#include "footplant/core/analysis/standing.h"
#include "footplant/core/analysis/viterbi.h"

namespace footplant {
namespace {

/// In metres over the floor, at which a still sole is as likely to be on it as not: beside another, and in a fall.
constexpr double doubtful_height = 0.035;
constexpr double doubtful_flight = 0.02;
// Costs, as FootCosts has them: of a body that its feet bear standing on none, and of holding a foot that is meant to
// move.
constexpr double impossible = 1e6;
constexpr double held_back = 2;
/// What a still sole earns. It is less than a toe does, since every lift-off is made a step that clears the floor.
constexpr double sole_evidence = 0.4;

/// Per interval, what speaks against a sole resting.
struct SoleSigns {
    Signal speed;   ///< Of its stillest point, over the ground or against the slip.
    Signal height;  ///< Over the floor, as a share of that at which it is doubtful.

    [[nodiscard]] double cost(int i, double strictness) const {
        return square(strictness) * (square(speed[i] / noisiest) + square(height[i])) - 1;
    }
};

SoleSigns signs_of(const Body& body, int leg, const SupportEstimate& support) {
    const LegPath& path = body.legs[leg];
    SoleSigns signs{Signal(body.intervals(), INFINITY)};
    for (const Path& point : path.sole) {
        const Path velocity = velocity_of(point, body.dt, glitch_time / 6);
        for (int i = 0; i < body.intervals(); ++i) {
            const Vec3 own = horizontal(velocity[i] - support.ground.at(i, point[i]));
            const double unsmoothed =
                horizontal((point[i + 1] - point[i]) / body.dt - support.ground.at(i, point[i])).norm();
            signs.speed[i] = std::min({signs.speed[i], own.norm(), horizontal(own - support.ground.slip[i]).norm(),
                                       unsmoothed < exact_speed ? 0 : own.norm()});
        }
    }
    const Standing& standing = support.standing;
    const auto height = [&](int frame) {
        const double over = path.skin[frame].y() + support.wander.at(frame).y() - standing.floor[frame];
        return std::max(over, 0.0) / (standing.is_on_feet[frame] != 0 ? doubtful_height : doubtful_flight);
    };
    signs.height = tabulate<double>(body.intervals(), [&](int i) { return std::max(height(i), height(i + 1)); });
    return signs;
}

/// Where nearly all that may be contacts are exact, the clip was simulated or has been cleaned, and the rest are none.
double strictness_of(const std::vector<SoleSigns>& soles) {
    constexpr double nearly_all = 0.7;
    constexpr double exact_strictness = 10;
    Signal speeds;
    for (const SoleSigns& signs : soles) {
        for (int i = 0; i < count(signs.speed); ++i) {
            if (signs.cost(i, 1) < 0) {
                speeds.push_back(signs.speed[i]);
            }
        }
    }
    return !speeds.empty() && quantile(speeds, nearly_all) < exact_speed ? exact_strictness : 1;
}

/// Which ends of a foot are down while it `rests`. One that swings about the other is not.
FootStillness ends_of(const LegPath& path, const Flags& rests, const FootStillness& meant, double dt) {
    const Signal pitch = blurred(heights_of(path.forward), glitch_time / 2 / dt);
    FootStillness still{{rests, rests}};
    for (int i = 0; i < count(rests) && path.sole.size() > 1; ++i) {
        const double raised_toe = (pitch[i] + pitch[i + 1]) / 2 / std::sin(nearly_flat);
        const bool is_flat = std::abs(raised_toe) < 2;
        const bool pivots = is_flat && meant.toe[i] != meant.heel[i];
        still.toe[i] = (pivots ? meant.toe[i] == 0 : is_flat || raised_toe < 0) ? rests[i] : 0;
        still.heel[i] = (pivots ? meant.heel[i] == 0 : is_flat || raised_toe > 0) ? rests[i] : 0;
    }
    // Contacts that share a frame are one.
    for (Flags* end : {&still.toe, &still.heel}) {
        for (int i = 1; i + 1 < count(rests); ++i) {
            (*end)[i] = std::max((*end)[i], std::min((*end)[i - 1], (*end)[i + 1]));
        }
    }
    return still;
}

}  // namespace

Contacts track_soles(const Body& body, const SupportEstimate& support) {
    const Stillness meant = find_meant_moves(body, support.features, support.ground);
    const auto signs = tabulate<SoleSigns>(count(body.legs), [&](int leg) { return signs_of(body, leg, support); });
    const double strictness = strictness_of(signs);
    // The whole sole is decoded, as the toe.
    const auto costs = tabulate<FootCosts>(count(body.legs), [&](int leg) {
        const auto cost = [&](int i) {
            return sole_evidence *
                   (signs[leg].cost(i, strictness) + (meant[leg].both(i) && strictness == 1 ? held_back : 0));
        };
        return FootCosts{tabulate<double>(body.intervals(), cost), Signal(body.intervals(), INFINITY)};
    });
    const Signal unsupported = tabulate<double>(body.intervals(), [&](int i) {
        return count_set(support.standing.is_on_feet, {i, i + 2}) == 2 ? impossible : 0;
    });
    const Stillness resting = cheapest_stillness(costs, unsupported, body.dt);
    return tabulate<FootContacts>(count(costs), [&](int leg) {
        const FootStillness still = ends_of(body.legs[leg], resting[leg].toe, meant[leg], body.dt);
        return FootContacts{plants_of(still.toe, costs[leg].toe), plants_of(still.heel, costs[leg].toe)};
    });
}

}  // namespace footplant
