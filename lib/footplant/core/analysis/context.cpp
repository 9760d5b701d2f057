#include "footplant/core/analysis/context.h"

#include <map>
#include <set>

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
        for (const auto joint : leg_joints) {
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
    bool is_alike = one.frames() == other.frames();
    for (int frame = 0; frame < one.frames() && is_alike; ++frame) {
        is_alike = is_same_pose(one, frame, other, frame);
    }
    return is_alike;
}

/// The first and last poses of a file's takes, which may be thousands.
class EndPoses {
public:
    /// `takes` must outlive it.
    explicit EndPoses(const std::vector<Body>& takes) {
        std::set<Signal> known;  // Of exact copies, one speaks for all.
        for (const Body& take : takes) {
            if (known.insert(coordinates_of(take)).second) {
                for (const int frame : {0, take.intervals()}) {
                    by_height_.emplace(knee_height(take, frame), std::pair(&take, frame));
                }
            }
        }
    }

    /// Whether a take that is no copy of `own` begins or ends as that is at `frame`.
    [[nodiscard]] bool has(const Body& own, int frame) const {
        const double height = knee_height(own, frame);
        return std::any_of(by_height_.lower_bound(height - same_joint_place),
                           by_height_.upper_bound(height + same_joint_place), [&](const auto& end) {
                               const auto [other, other_frame] = end.second;
                               return is_same_pose(own, frame, *other, other_frame) && !is_copy(own, *other);
                           });
    }

private:
    static double knee_height(const Body& take, int frame) { return take.legs.front().knee[frame].y(); }

    static Signal coordinates_of(const Body& take) {
        Signal coordinates;
        const auto add = [&](const Path& path) {
            for (const Vec3& point : path) {
                coordinates.insert(coordinates.end(), point.begin(), point.end());
            }
        };
        add(take.pelvis);
        for (const LegPath& leg : take.legs) {
            for (const auto joint : leg_joints) {
                add(leg.*joint);
            }
        }
        return coordinates;
    }

    std::multimap<double, std::pair<const Body*, int>> by_height_;
};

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
    const Body rest = model.body_of(rest_clip(model.skeleton()), 1);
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
    const EndPoses ends(takes);
    return tabulate<TakeContext>(count(takes), [&](int take) {
        TakeContext context = shared;
        context.is_shared = {ends.has(takes[take], 0), ends.has(takes[take], takes[take].intervals())};
        return context;
    });
}

}  // namespace footplant
