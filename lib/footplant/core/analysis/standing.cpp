#include "footplant/core/analysis/standing.h"

#include "footplant/core/motion/curve_fit.h"

#include <ranges>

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
/// In metres. Poor retargeting seems to make steps of up to two thirds of this on a flat floor.
constexpr double lowest_step = 0.15;
/// In metres. Another part that is less than this over the soles may be on the floor.
constexpr double unsure_thickness = 0.02;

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
        if (count_set(falls, run) == 0 && is_slow_flight(body, lowest, rising, run)) {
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

/// The height of the highest step up or down. A sole on a step stays where it is while it takes the weight from a lower
/// one, or hands it down. In a body that floats, the soles rise and sink together.
double highest_step(const Body& body, const Signal& lowest, const Flags& is_on_feet) {
    const auto stays = tabulate<Flags>(count(body.legs), [&](int leg) {
        const Path velocity = velocity_of(body.legs[leg].skin, body.dt, glitch_time / 2);
        return tabulate<std::uint8_t>(
            body.intervals(), [&](int i) { return is_on_feet[i] != 0 && std::abs(velocity[i].y()) < noisiest / 2; });
    });
    const auto has_footing = [&](int i) {
        return std::ranges::any_of(std::views::iota(0, count(stays)), [&](int leg) {
            return stays[leg][i] != 0 && body.legs[leg].skin[i].y() <= lowest[i];
        });
    };
    double highest = 0;
    for (int leg = 0; leg < count(stays); ++leg) {
        const Signal heights = heights_of(body.legs[leg].skin);
        for (const FrameRange run : runs_of(stays[leg])) {
            const double top = quantile(slice(heights, run), 0);
            const bool bears = quantile(slice(lowest, run), 0.8) >= top;
            for (int i = run.start; bears && i < run.end; ++i) {
                highest = std::max(highest, has_footing(i) ? top - lowest[i] : 0);
            }
        }
    }
    return highest;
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
    standing.has_levels =
        mode == FloorMode::automatic && (quantile(smooth, 1) - quantile(smooth, 0) > widest_float ||
                                         highest_step(body, lowest, standing.is_on_feet) > lowest_step);
    // One frame between two flights still has a foot on the floor.
    for (const FrameRange run : runs_of(standing.is_on_feet)) {
        const int start = std::min(run.start, body.frames() - 2);
        fill(standing.is_on_feet, {start, start + 2}, true);
    }
    standing.floor = mode == FloorMode::none || standing.has_levels ? Signal() : std::move(floor);
    return standing;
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
