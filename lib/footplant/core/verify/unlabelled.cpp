#include "footplant/core/verify/unlabelled.h"

#include <limits>
#include <numeric>

#include "footplant/core/motion/euler.h"
#include "footplant/core/motion/knee.h"

namespace footplant {
namespace {

/// The floor is the lowest toe within this many seconds, which follows drift and stairs.
constexpr double floor_window = 1;
// In metres over that floor: a toe is down within the first, and skates within the second, as in Zhang et al.
constexpr double down_height = 0.04;
constexpr double skating_height = 0.025;
// A toe that is faster than so many m/s, once smoothed over so many seconds, swings.
constexpr double swing_speed = 0.8;
constexpr double swing_smoothing = 0.05;
constexpr double unbounded = std::numeric_limits<double>::infinity();

Signal floor_under(const Body& body) {
    const int frames = body.frames();
    const int radius = frames_in(floor_window, body.dt) / 2;
    const Signal lowest = running_minimum(lowest_toe(body), radius);
    const auto mirrored = [&](int frame) {
        const int at = (frame % (2 * frames) + 2 * frames) % (2 * frames);
        return lowest[std::min(at, 2 * frames - 1 - at)];
    };
    double sum = 0;
    for (int frame = -radius; frame < radius; ++frame) {
        sum += mirrored(frame);
    }
    return tabulate<double>(frames, [&](int frame) {
        const double whole = sum + mirrored(frame + radius);
        sum = whole - mirrored(frame - radius);
        return whole / (2 * radius + 1);
    });
}

void add_speeds(UnlabelledMeasures& measures, const Body& body, const Flags& on_feet) {
    const Signal floor = on_feet.empty() ? floor_under(body) : bridged(lowest_toe(body), on_feet);
    for (int i = 0; i < body.intervals(); ++i) {
        double slowest = unbounded;
        double lowest = unbounded;
        double skated = 0;
        double nearness = 0;
        for (const LegPath& leg : body.legs) {
            const double height = std::max(leg.bottom()[i].y() - floor[i], leg.bottom()[i + 1].y() - floor[i + 1]);
            const double weight = 2 - std::exp2(std::clamp(height / skating_height, 0.0, 1.0));
            const double speed = leg.slide(leg.toe, i, body.dt);
            slowest = std::min({slowest, speed, leg.slide(leg.heel, i, body.dt)});
            lowest = std::min(lowest, height);
            skated += weight * speed;
            nearness += weight;
        }
        measures.support.values.push_back(slowest);
        measures.support.weights.push_back(
            (on_feet.empty() ? lowest < down_height : on_feet[i] + on_feet[i + 1] == 2) ? 1 : 0);
        measures.skate.values.push_back(nearness > 0 ? skated / nearness : 0);
        measures.skate.weights.push_back(nearness);
    }
}

WeightedSamples jerk_of(const Body& body) {
    const Signal jerks = tabulate<double>(body.frames() - 3, [&](int i) {
        double sum = 0;
        for (const LegPath& leg : body.legs) {
            for (const Path* point : {&leg.heel, &leg.toe}) {
                sum += ((*point)[i + 3] - 3 * ((*point)[i + 2] - (*point)[i + 1]) - (*point)[i]).norm();
            }
        }
        return sum / (2 * count(body.legs) * body.dt * square(body.dt));
    });
    return {jerks, Signal(jerks.size(), 1)};
}

double drift_of(const Body& body) {
    Signal slowest(body.intervals(), unbounded);
    Signal fastest(body.intervals());
    for (const LegPath& leg : body.legs) {
        const Path toe = blurred(leg.toe, swing_smoothing / body.dt);
        for (int i = 0; i < body.intervals(); ++i) {
            slowest[i] = std::min(slowest[i], ground_speed(toe, i, body.dt));
            fastest[i] = std::max(fastest[i], ground_speed(toe, i, body.dt));
        }
    }
    double drift = 0;
    for (int i = 0; i < body.intervals(); ++i) {
        drift += fastest[i] < swing_speed ? slowest[i] * body.dt : 0;
    }
    return drift;
}

}  // namespace

double WeightedSamples::weight() const {
    return std::accumulate(weights.begin(), weights.end(), 0.0);
}

double WeightedSamples::mean() const {
    const double total = weight();
    return total > 0 ? std::inner_product(values.begin(), values.end(), weights.begin(), 0.0) / total : 0;
}

UnlabelledMeasures measure_unlabelled(const Body& body, const Flags& on_feet, int first, double size) {
    const int stride = sparse_stride(body.dt);
    const auto sample = [&](const Path& path) {
        return tabulate<Vec3>((count(path) - first + stride - 1) / stride,
                              [&](int i) -> Vec3 { return path[first + i * stride] / size; });
    };
    Body sparse = map_paths(body, sample, sample);
    sparse.dt *= stride;
    UnlabelledMeasures measures{.stride = stride, .jerk = jerk_of(sparse), .drift = drift_of(sparse)};
    add_speeds(measures, sparse, tabulate<std::uint8_t>(on_feet.empty() ? 0 : sparse.frames(), [&](int i) {
                   return on_feet[first + i * stride];
               }));
    for (const LegPath& leg : sparse.legs) {
        const Signal angles = polar_angles(tabulate<Eigen::Vector2d>(sparse.frames(), [&](int i) {
            const Vec3 thigh = leg.knee[i] - leg.hip[i];
            const Vec3 shin = leg.heel[i] - leg.knee[i];
            return Eigen::Vector2d(thigh.dot(shin), thigh.cross(shin).norm());
        }));
        measures.pops.push_back(pops_of(angles, sparse.dt));
    }
    return measures;
}

}  // namespace footplant
