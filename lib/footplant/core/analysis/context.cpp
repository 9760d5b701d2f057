#include "footplant/core/analysis/context.h"

namespace footplant {
namespace {

constexpr int context_samples = 9;
constexpr double same_joint_place = 0.005;
// Toes this near zero stand on a floor at zero, and two heights this near each other witness one floor.
constexpr double near_zero = 0.12;
constexpr double same_floor = 0.05;

/// Wherever the two stand.
bool is_same_pose(const Body& one, int frame, const Body& other, int other_frame) {
    const Vec3 apart = horizontal(other.pelvis[other_frame] - one.pelvis[frame]);
    for (int leg = 0; leg < count(one.legs); ++leg) {
        for (const auto joint : {&LegPath::hip, &LegPath::knee, &LegPath::heel, &LegPath::toe}) {
            const Vec3 gap = (other.legs[leg].*joint)[other_frame] - (one.legs[leg].*joint)[frame] - apart;
            if (gap.norm() > same_joint_place) {
                return false;
            }
        }
    }
    return true;
}

/// A take and its copy are cleaned alike.
bool is_copy(const Body& one, const Body& other) {
    return one.frames() == other.frames() &&
           runs_where(one.frames(), [&](int i) { return !is_same_pose(one, i, other, i); }).empty();
}

/// A rest pose may be a heap, or lie along another axis.
Signal flat_heels_of(const Body& rest) {
    return tabulate<double>(count(rest.legs), [&](int leg) {
        const LegPose pose = rest.legs[leg].at(0);
        const bool stands = unit_or(pose.hip - pose.heel, Vec3::Zero()).y() > std::sqrt(0.5);
        return stands ? (pose.heel - pose.toe).y() : (pose.heel - pose.toe).norm() / 2;
    });
}

}  // namespace

std::vector<int> context_frames(int frames) {
    const int samples = std::min(frames, context_samples);
    return tabulate<int>(samples, [&](int i) { return i * (frames - 1) / std::max(samples - 1, 1); });
}

std::vector<TakeContext> take_contexts(const BodyModel& model, const std::vector<Clip>& samples) {
    const Skeleton& skeleton = model.skeleton();
    const auto at_rest = [&](int joint) { return Track::constant(skeleton[joint].rest); };
    const Body rest = model.body_of({{0}, tabulate<Track>(skeleton.size(), at_rest)}, 1);
    const auto takes = tabulate<Body>(count(samples), [&](int take) { return model.body_of(samples[take], 1); });
    Signal heights = tabulate<double>(count(takes), [&](int take) { return quantile(lowest_toe(takes[take]), 0.3); });
    heights.push_back(lowest_toe(rest).front());
    TakeContext shared{.flat_heels = flat_heels_of(rest)};
    shared.is_floor_witnessed = std::ranges::any_of(heights, [](double one) { return std::abs(one) < near_zero; });
    // Takes that agree on a height over zero may all be flying.
    std::ranges::sort(heights);
    const auto agreed =
        std::ranges::adjacent_find(heights, [](double low, double high) { return high - low < same_floor; });
    if (!shared.is_floor_witnessed && agreed != heights.end() && *agreed < 0) {
        shared.floor = *agreed;
        shared.is_floor_witnessed = true;
    }
    return tabulate<TakeContext>(count(takes), [&](int take) {
        const Body& own = takes[take];
        const auto is_shared = [&](int frame) {
            return std::ranges::any_of(takes, [&](const Body& other) {
                return !is_copy(own, other) &&
                       (is_same_pose(own, frame, other, 0) || is_same_pose(own, frame, other, other.intervals()));
            });
        };
        TakeContext context = shared;
        context.is_shared = {is_shared(0), is_shared(own.intervals())};
        return context;
    });
}

}  // namespace footplant
