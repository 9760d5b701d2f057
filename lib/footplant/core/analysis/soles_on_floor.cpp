#include "footplant/core/analysis/soles_on_floor.h"

#include "footplant/core/analysis/meant_moves.h"
#include "footplant/core/analysis/viterbi.h"
#include "footplant/core/motion/curve_fit.h"

namespace footplant {
namespace {

/// In m/s² downward, from which a body may be in the air. A jump that was scaled down to a small robot falls slowly.
constexpr double slowest_fall = 9.81 / 3;
/// The same for a fall that is plainly a flight. It is under that of a jump at 120 fps that is read at 30.
constexpr double slowest_flight = 9.81 / 32;
/// In seconds, over which the acceleration of the centre of mass is smoothed.
constexpr double fall_smoothing = 0.02;
/// In metres. Soles that bear a body at heights further apart than this stand on something other than the floor.
constexpr double widest_float = 0.3;
/// In metres. Another part that is less than this over the soles may be on the floor.
constexpr double unsure_thickness = 0.02;
/// In metres over the floor, at which a still sole is as likely to be on it as not: beside another, and in a fall.
constexpr double doubtful_height = 0.035;
constexpr double doubtful_flight = 0.02;
// Costs, as FootCosts has them: of a body that its feet bear standing on none, and of holding a foot that is meant to
// move.
constexpr double impossible = 1e6;
constexpr double held_back = 2;
/// What a still sole earns. It is less than a toe does, since every lift-off is made a step that clears the floor.
constexpr double sole_evidence = 0.4;

/// Whether a `run` of downward acceleration is a flight in slow motion, as at a frame rate that is taken too low. The
/// acceleration is then steady, and the soles rise with the body.
bool is_slow_flight(const Body& body, const Signal& lowest, const Signal& rising, FrameRange run) {
    constexpr double least_rise = 0.06;
    const auto arch = [&](const auto& height) {
        const int last = run.end - 1;
        return height((run.start + last) / 2) - (height(run.start) + height(last)) / 2;
    };
    const double of_soles = arch([&](int i) { return lowest[i]; });
    const Signal own = slice(rising, run);
    return of_soles > std::max(least_rise, 0.7 * arch([&](int i) { return body.mass_centre[i].y(); })) &&
           quantile(own, 0.8) < 0.7 * quantile(own, 0.2);
}

/// Per frame, whether the centre of mass falls, or does so within a thirtieth of a second.
Flags falling_frames(const Body& body, const Signal& lowest, double scale) {
    const auto rate_of = [&](const Signal& signal) {
        return tabulate<double>(body.frames(), [&](int i) {
            const auto [first, end] = widened({i, i + 1}, 1, body.frames());
            return (signal[end - 1] - signal[first]) / ((end - 1 - first) * body.dt);
        });
    };
    const Signal rising = blurred(rate_of(rate_of(heights_of(body.mass_centre))), fall_smoothing / body.dt);
    Flags falls(body.frames());
    for (const FrameRange run : runs_where(body.frames(), [&](int i) { return -rising[i] > slowest_fall * scale; })) {
        fill(falls, widened(run, sparse_stride(body.dt), body.frames()), true);
    }
    for (const FrameRange run : runs_where(body.frames(), [&](int i) { return -rising[i] > slowest_flight * scale; })) {
        if (is_slow_flight(body, lowest, rising, run)) {
            fill(falls, widened(run, 2 * sparse_stride(body.dt), body.frames()), true);
        }
    }
    return falls;
}

/// Whether its lowest foot is about flat and under its hips, which are well off the floor. It then stands, even if it
/// reaches down to the floor.
bool squats(const Body& body, int frame) {
    const LegPath& leg =
        *std::ranges::min_element(body.legs, {}, [&](const LegPath& one) { return one.skin[frame].y(); });
    const Vec3 to_hips = body.pelvis[frame] - leg.skin[frame];
    const bool is_flat = leg.forward[frame].cross(leg.left[frame]).y() > std::cos(5 * nearly_flat);
    return is_flat && to_hips.y() > std::max(off_the_floor, horizontal(to_hips).norm());
}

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

Standing find_standing(const Body& body, FloorMode mode, double scale) {
    const Signal lowest = lowest_toe(body);
    const Flags falls = falling_frames(body, lowest, scale);
    Standing standing{tabulate<std::uint8_t>(body.frames(), [&](int i) {
        return falls[i] == 0 && (lowest[i] < body.underside[i].y() - unsure_thickness || squats(body, i));
    })};
    // Retargeting can hide the fall for a moment in the midst of a leap.
    const Signal under_leaps = without_peaks(lowest, frames_in(stride_time / 2, body.dt));
    for (const FrameRange run : runs_of(standing.is_on_feet)) {
        const bool is_high = quantile(run.size(), 0, [&](int i) {
                                 return lowest[run.start + i] - under_leaps[run.start + i];
                             }) > off_the_floor;
        fill(standing.is_on_feet, run, !is_high);
    }
    Signal floor = bridged(lowest, standing.is_on_feet);
    const Signal smooth = blurred(floor, smooth_time / body.dt);
    standing.has_levels = mode == FloorMode::automatic && quantile(smooth, 1) - quantile(smooth, 0) > widest_float;
    // One frame between two flights still has a foot on the floor.
    for (const FrameRange run : runs_of(standing.is_on_feet)) {
        const int start = std::min(run.start, body.frames() - 2);
        fill(standing.is_on_feet, {start, start + 2}, true);
    }
    standing.floor = mode == FloorMode::none || standing.has_levels ? Signal() : std::move(floor);
    return standing;
}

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

Floor fit_sole_floor(const SupportEstimate& support, double height, const Flags& held) {
    const Body& body = *support.still;
    const int frames = body.frames();
    CurveFit<double> fit(frames);
    fit.add_smoothness(glitch_time / body.dt, glitch_time / 2 / body.dt);
    const auto planted =
        tabulate<Flags>(count(body.legs), [&](int leg) { return planted_frames(support.holds[leg], frames); });
    for (int i = 0; i < frames; ++i) {
        fit.add_value(i, 0, held[i] != 0 ? 1e6 : 0);
        fit.add_value(i, height - support.standing.floor[i], 0.1);
        for (int leg = 0; leg < count(planted); ++leg) {
            const double error = body.legs[leg].skin[i].y() + support.wander.at(i).y() - height;
            fit.add_value(i, -error, planted[leg][i] * support.standing.is_on_feet[i]);
        }
    }
    Signal lift = std::move(fit).solve();
    std::ranges::transform(lift, held, lift.begin(), [](double rise, bool is_held) { return is_held ? 0 : rise; });
    const Signal level(frames, height);
    return {.legs = std::vector(body.legs.size(), LegFloor{.stand = level, .skin = level}),
            .lift = std::move(lift),
            .height = height,
            .levels = {height},
            .leaves_heights = false};
}

}  // namespace footplant
