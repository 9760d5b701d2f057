#include "footplant/core/analysis/context.h"

#include <map>
#include <set>

#include "footplant/core/analysis/contacts.h"

namespace footplant {
namespace {

constexpr int context_samples = 9;
constexpr double same_joint_place = 0.005;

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

/// By the height of a knee, the first and last poses of a file's takes, which may be thousands.
using EndPoses = std::multimap<double, std::pair<const Body*, int>>;

EndPoses end_poses(const std::vector<Body>& takes) {
    EndPoses ends;
    std::set<Signal> known;  // Of exact copies, one speaks for all.
    for (const Body& take : takes) {
        Signal coordinates;
        const auto add = [&](const Path& path) {
            std::ranges::for_each(
                path, [&](const Vec3& point) { coordinates.insert(coordinates.end(), point.begin(), point.end()); });
            return Path();
        };
        std::ignore = map_paths(take, add, add);
        if (known.insert(std::move(coordinates)).second) {
            for (const int frame : {0, take.intervals()}) {
                ends.emplace(take.legs.front().knee[frame].y(), std::pair(&take, frame));
            }
        }
    }
    return ends;
}

/// Whether a take that is no copy of `own` begins or ends as that is at `frame`.
bool is_end_of_another(const EndPoses& ends, const Body& own, int frame) {
    const double height = own.legs.front().knee[frame].y();
    return std::any_of(ends.lower_bound(height - same_joint_place), ends.upper_bound(height + same_joint_place),
                       [&](const auto& end) {
                           const auto [other, other_frame] = end.second;
                           return is_same_pose(own, frame, *other, other_frame) && !is_copy(own, *other);
                       });
}

/// Per frame, of the skin or else the toes.
Signal lowest_point(const Body& body) {
    return tabulate<double>(body.frames(), [&](int i) {
        return least_of_legs(body, [&](int leg) {
            const LegPath& own = body.legs[leg];
            return (own.skin.empty() ? own.toe : own.skin)[i].y();
        });
    });
}

Signal flat_toes_of(const Body& rest, std::optional<double> floor) {
    return tabulate<double>(count(rest.legs), [&](int leg) {
        const LegPath& own = rest.legs[leg];
        const double height = own.toe[0].y() - (own.skin.empty() ? floor.value_or(INFINITY) : own.skin[0].y());
        return height > 0 && height < 2 * near_zero ? height : 0;
    });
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

std::vector<Signal> sole_heights(const Body& body, const TakeContext& context) {
    return tabulate<Signal>(count(body.legs), [&](int leg) {
        const LegPath& own = body.legs[leg];
        const auto under_joints = [&](int i) {
            // A foot that stands steeply, as an animal's does, has no sole under its heel.
            const double heel = own.heel[i].y() - std::min(context.flat_heels[leg], own.foot(i).norm() / 2);
            return std::min({own.toe[i].y(), heel, own.tip[i].y() - context.flat_tips[leg]}) - context.flat_toes[leg];
        };
        return tabulate<double>(body.frames(), [&](int i) {
            return (own.skin.empty() ? under_joints(i) : own.skin[i].y()) - context.floor.value_or(0);
        });
    });
}

std::vector<int> context_frames(int frames) {
    const int samples = std::min(frames, context_samples);
    return tabulate<int>(samples, [&](int i) { return i * (frames - 1) / std::max(samples - 1, 1); });
}

std::vector<TakeContext> take_contexts(const BodyModel& model, const std::vector<Clip>& samples) {
    const Body rest = model.body_of(rest_clip(model.skeleton()), 1);
    const auto takes = tabulate<Body>(count(samples), [&](int take) { return model.body_of(samples[take], 1); });
    // A take is no witness to its own floor.
    Signal heights = tabulate<double>(count(takes) > 1 ? count(takes) : 0,
                                      [&](int take) { return quantile(lowest_point(takes[take]), 0.3); });
    heights.resize(heights.size() + (model.skeleton().has_rest_pose ? 1 : 0), lowest_point(rest).front());
    std::ranges::sort(heights);
    const auto agreed =
        std::ranges::adjacent_find(heights, [](double low, double high) { return high - low < near_floor; });
    TakeContext shared{.is_in_set = count(takes) > 1, .flat_heels = flat_heels_of(rest)};
    if (std::ranges::any_of(heights, [](double height) { return std::abs(height) < near_zero; })) {
        shared.floor = 0;
    } else if (agreed != heights.end() && *agreed < 0) {  // Takes that agree on a height over zero may all be flying.
        shared.floor = *agreed;
    }
    shared.flat_toes = flat_toes_of(rest, shared.floor);
    shared.flat_tips = tabulate<double>(
        count(rest.legs), [&](int leg) { return std::min((rest.legs[leg].tip[0] - rest.legs[leg].toe[0]).y(), 0.0); });
    const EndPoses ends = end_poses(takes);
    return tabulate<TakeContext>(count(takes), [&](int take) {
        TakeContext context = shared;
        context.is_shared = {is_end_of_another(ends, takes[take], 0),
                             is_end_of_another(ends, takes[take], takes[take].intervals())};
        return context;
    });
}

}  // namespace footplant
