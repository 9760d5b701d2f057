#include "footplant/core/rig/detect/up_axis.h"

namespace footplant::rig {
namespace {

/// The height along `up` of the bottom of `box`.
double bottom_of(const Eigen::AlignedBox3d& box, Axis up) {
    return sign_of(up) > 0 ? box.min()[coordinate_of(up)] : -box.max()[coordinate_of(up)];
}

/// How well the body stands on `legs` at `pose`, from 0 to 1.
double standing(const SkeletonStats& stats, const LimbPair& legs, const LimbBounds& bounds, Axis up, int pose) {
    // Cosines of the legs' lean, and shares of their length by which another limb reaches lower.
    constexpr double leaning = 0.5;
    constexpr double upright = 0.9;
    constexpr double slightly = 0.12;  // A hem may dip into the floor.
    constexpr double clearly = 0.35;
    Vec3 rise = Vec3::Zero();
    const bool arches = is_arched(stats, legs, up, pose);
    for (const Limb& leg : legs.limbs) {
        rise += arches ? stats.between(leg.end(), leg.knee, pose) : stats.between(leg.ankle, leg.hip, pose);
    }
    const double clearance = (foot_height(stats, legs, up, pose) - bottom_of(bounds[pose], up)) / legs.length();
    const double lean = rise.isZero(0) ? 0 : cosine(rise, direction_of(up));
    return ramp(lean, leaning, upright) * (1 - ramp(clearance, slightly, clearly));
}

/// The axis along which the rest pose stands on `legs`, if there is one.
std::optional<Axis> rest_up(const SkeletonStats& stats, const LimbPair& legs, const LimbBounds& bounds) {
    constexpr double min_extension = 0.3;
    constexpr double min_standing = 0.7;
    // A rest pose without its rotations has all bones pointing one way, so the feet are in line with the legs.
    constexpr double min_foot_bend = radians(5);
    const Limb& leg = legs.limbs[0];
    const int rest = stats.rest();
    const bool is_folded = stats.between(leg.hip, leg.ankle, rest).norm() < min_extension * leg.length();
    const bool is_in_line =
        leg.foot.bend > 4 * min_foot_bend && angle_between(stats.between(leg.knee, leg.ankle, rest),
                                                           stats.between(leg.ankle, leg.end(), rest)) < min_foot_bend;
    for (std::size_t axis = 0; axis < axis_names.size() && !is_folded && !is_in_line; ++axis) {
        if (standing(stats, legs, bounds, static_cast<Axis>(axis), rest) > min_standing) {
            return static_cast<Axis>(axis);
        }
    }
    return std::nullopt;
}

}  // namespace

LimbBounds bounds_of(const SkeletonStats& stats, const std::vector<LimbPair>& pairs) {
    const double longest = std::ranges::max_element(pairs, {}, &LimbPair::length)->length();
    LimbBounds bounds(stats.poses() + 1);
    for (const LimbPair& pair : pairs) {
        for (int pose = 0; pose < count(bounds) && pair.length() >= minor_limb * longest; ++pose) {
            for (const Limb& limb : pair.limbs) {
                for (const int joint : {limb.hip, limb.knee, limb.ankle, limb.end()}) {
                    bounds[pose].extend(stats.at(joint, pose));
                }
            }
        }
    }
    return bounds;
}

double foot_height(const SkeletonStats& stats, const LimbPair& legs, Axis up, int pose) {
    const auto height = [&](int joint) { return sign_of(up) * stats.at(joint, pose)[coordinate_of(up)]; };
    const auto& [first, second] = legs.limbs;
    return std::min({height(first.ankle), height(first.end()), height(second.ankle), height(second.end())});
}

bool sprawls(const SkeletonStats& stats, const LimbPair& pair, int pose) {
    constexpr double min_spread = 0.75;  // As a share of the limb.
    return stats.between(pair.limbs[0].end(), pair.limbs[1].end(), pose).dot(pair.across(stats, pose)) >
           min_spread * pair.length();
}

bool is_arched(const SkeletonStats& stats, const LimbPair& pair, Axis up, int pose) {
    constexpr double min_arch = 0.15;  // As a share of the limb.
    const auto arches = [&](const Limb& leg) {
        const auto below_knee = [&](int joint) {
            return stats.between(joint, leg.knee, pose).dot(direction_of(up)) / leg.length();
        };
        return below_knee(leg.hip) > min_arch && below_knee(leg.end()) > std::max(below_knee(leg.hip), 2 * min_arch);
    };
    return sprawls(stats, pair, pose) && std::ranges::all_of(pair.limbs, arches);
}

// A body that lies straight has the shape of one that stands, so standing alone must not outweigh a floor at zero
// with the rest pose, nor the rest pose with the file's own word. It must outweigh any one of them.
std::vector<Cue> UpEvidence::cues() const {
    constexpr std::array<double, axis_names.size()> priors = {0, 0.5, 0.25, -0.25, -0.25, -0.25};
    return {{3, stands, "the body stands along it"},
            {2.5, floor_at_zero, "its lowest point is at height zero"},
            {1, level, "its lowest point keeps its height"},
            {-2.5, travels},
            {1, stands_at_rest, "the rest pose stands along it"},
            {2, is_declared, "the file says so"},
            {1, priors.at(static_cast<std::size_t>(axis))}};
}

UpEvidences weigh_axes(const SkeletonStats& stats, const LimbPair& legs, const LimbBounds& bounds) {
    // Heights, as shares of the leg. Joints lie a little above the floor, and seldom below it.
    constexpr double deepest = -0.06;
    constexpr double highest = 0.17;
    constexpr double steady = 0.05;
    constexpr double unsteady = 0.4;
    constexpr double near = 1;
    constexpr double far = 3;
    // Shares of the poses.
    constexpr double seldom = 0.1;
    constexpr double mostly = 0.6;
    const std::optional<Axis> rest = rest_up(stats, legs, bounds);
    UpEvidences result;
    for (std::size_t index = 0; index < result.size(); ++index) {
        const auto up = static_cast<Axis>(index);
        const auto lowest = [&](int pose) {
            return std::min(bottom_of(bounds[pose], up), foot_height(stats, legs, up, pose)) / legs.length();
        };
        const double at_zero = stats.mean([&](int pose) { return lowest(pose) > deepest && lowest(pose) < highest; });
        const double spread = stats.summarise(lowest).spread();
        result.at(index) = {.axis = up,
                            .stands = stats.mean([&](int pose) { return standing(stats, legs, bounds, up, pose); }),
                            .floor_at_zero = ramp(at_zero, seldom, mostly),
                            .level = 1 - ramp(spread, steady, unsteady),
                            .travels = ramp(spread, near, far),
                            .stands_at_rest = rest == up,
                            .is_declared = stats.skeleton().declared_up == up};
    }
    return result;
}

void choose_up(const std::vector<UpEvidences>& bodies, std::optional<Axis> given, Rig& rig) {
    constexpr double clear_lead = 0.5;
    const auto mean_score = [&](const UpEvidence& evidence) {
        double sum = 0;
        for (const UpEvidences& body : bodies) {
            sum += body.at(static_cast<std::size_t>(evidence.axis)).score();
        }
        return sum / count(bodies);
    };
    UpEvidences ranked = bodies.front();
    std::ranges::stable_sort(ranked, std::greater(), mean_score);
    rig.up = given.value_or(ranked[0].axis);
    const std::string name(name_of(rig.up));
    const std::string clauses = clauses_of(ranked[0].cues());
    const std::string why = clauses.empty() ? "no other axis fits better" : clauses;
    rig.reasons.push_back("Up is " + name + (given ? ", as given." : ": " + why + "."));
    if (!given && mean_score(ranked[0]) - mean_score(ranked[1]) < clear_lead) {
        rig.warnings.push_back({"up_axis_unsure", "up is taken to be " + name + ", but " +
                                                      std::string(name_of(ranked[1].axis)) +
                                                      " fits nearly as well; if that is wrong, give --up"});
    }
}

}  // namespace footplant::rig
