#include "footplant/core/rig/up_axis.h"

#include <limits>

namespace footplant::rig {
namespace {

/// How well the body stands on `legs` at `pose`, from 0 to 1.
double standing(const Survey& survey, const LimbPair& legs, const Underside& underside, Axis up, int pose) {
    // Cosines of the legs' lean, and shares of their length by which another limb reaches lower.
    constexpr double leaning = 0.5;
    constexpr double upright = 0.9;
    constexpr double slightly = 0.12;  // A hem may dip into the floor.
    constexpr double clearly = 0.35;
    Vec3 rise = Vec3::Zero();
    const bool hangs = hangs_from_knees(survey, legs, up, pose);
    for (const Limb& leg : legs.limbs) {
        rise += hangs ? survey.between(leg.end(), leg.knee, pose) : survey.between(leg.ankle, leg.hip, pose);
    }
    const double clearance = (foot_height(survey, legs, up, pose) - underside.height(up, pose)) / legs.length();
    const double lean = rise.isZero(0) ? 0 : cosine(rise, direction_of(up));
    return ramp(lean, leaning, upright) * (1 - ramp(clearance, slightly, clearly));
}

}  // namespace

Underside::Underside(const Survey& survey, const std::vector<LimbPair>& pairs) : heights_(survey.poses() + 1) {
    // Fingers, hair and the controls of a rig say nothing of the floor.
    constexpr double shortest = 0.3;
    double longest = 0;
    for (const LimbPair& pair : pairs) {
        longest = std::max(longest, pair.length());
    }
    for (int pose = 0; pose <= survey.poses(); ++pose) {
        Vec3 least = Vec3::Constant(std::numeric_limits<double>::infinity());
        Vec3 most = -least;
        for (const LimbPair& pair : pairs) {
            if (pair.length() < shortest * longest) {
                continue;
            }
            for (const Limb& limb : pair.limbs) {
                for (const int joint : {limb.hip, limb.knee, limb.ankle, limb.end()}) {
                    least = least.cwiseMin(survey.at(joint, pose));
                    most = most.cwiseMax(survey.at(joint, pose));
                }
            }
        }
        heights_[pose] = {least.x(), least.y(), least.z(), -most.x(), -most.y(), -most.z()};
    }
}

bool sprawls(const Survey& survey, const LimbPair& pair, int pose) {
    constexpr double least_spread = 0.75;  // As a share of the limb.
    const auto& [first, second] = pair.limbs;
    const Vec3 across = unit_or(survey.between(first.hip, second.hip, pose), Vec3::Zero());
    return survey.between(first.end(), second.end(), pose).dot(across) > least_spread * pair.length();
}

bool hangs_from_knees(const Survey& survey, const LimbPair& pair, Axis up, int pose) {
    constexpr double least_arch = 0.15;  // As a share of the limb.
    return sprawls(survey, pair, pose) && std::ranges::all_of(pair.limbs, [&](const Limb& leg) {
               const auto under_knee = [&](int joint) {
                   return survey.between(joint, leg.knee, pose).dot(direction_of(up)) / leg.length();
               };
               return under_knee(leg.hip) > least_arch &&
                      under_knee(leg.end()) > std::max(under_knee(leg.hip), 2 * least_arch);
           });
}

double foot_height(const Survey& survey, const LimbPair& legs, Axis up, int pose) {
    double lowest = std::numeric_limits<double>::infinity();
    for (const Limb& leg : legs.limbs) {
        for (const int joint : {leg.ankle, leg.end()}) {
            lowest = std::min(lowest, sign_of(up) * survey.at(joint, pose)[coordinate_of(up)]);
        }
    }
    return lowest;
}

std::optional<Axis> rest_up(const Survey& survey, const LimbPair& legs, const Underside& underside) {
    constexpr double least_extension = 0.3;
    constexpr double least_standing = 0.7;
    // In a heap all bones point one way, so the feet are in line with the legs.
    constexpr double least_foot_bend = radians(5);
    const Limb& leg = legs.limbs[0];
    const int rest = survey.rest();
    const bool is_folded = survey.between(leg.hip, leg.ankle, rest).norm() < least_extension * leg.length();
    const bool is_in_line = leg.foot.bend > 4 * least_foot_bend &&
                            angle_between(survey.between(leg.knee, leg.ankle, rest),
                                          survey.between(leg.ankle, leg.end(), rest)) < least_foot_bend;
    for (std::size_t axis = 0; axis < axis_names.size() && !is_folded && !is_in_line; ++axis) {
        if (standing(survey, legs, underside, static_cast<Axis>(axis), rest) > least_standing) {
            return static_cast<Axis>(axis);
        }
    }
    return std::nullopt;
}

// A body that lies straight has the shape of one that stands, so standing alone must not outweigh a floor at zero
// with the rest pose, nor the rest pose with the file's own word. It must outweigh any one of them.
double UpEvidence::weight() const {
    constexpr double for_standing = 3;
    constexpr double for_floor = 2.5;
    constexpr double for_level = 1;
    constexpr double against_travel = 2.5;
    constexpr double for_rest = 1;
    constexpr double for_declared = 2;
    constexpr std::array<double, axis_names.size()> for_custom = {0, 0.5, 0.25, -0.25, -0.25, -0.25};
    return for_standing * stands + for_floor * floor_at_zero + for_level * level - against_travel * travels +
           (rests ? for_rest : 0) + (declared ? for_declared : 0) + for_custom.at(static_cast<std::size_t>(axis));
}

UpEvidences weigh_axes(const Survey& survey, const LimbPair& legs, const Underside& underside) {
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
    const std::optional<Axis> rest = rest_up(survey, legs, underside);
    UpEvidences result;
    for (std::size_t index = 0; index < result.size(); ++index) {
        const auto up = static_cast<Axis>(index);
        const auto lowest = [&](int pose) {
            return std::min(underside.height(up, pose), foot_height(survey, legs, up, pose)) / legs.length();
        };
        const double at_zero = survey.mean([&](int pose) { return lowest(pose) > deepest && lowest(pose) < highest; });
        const double spread = survey.summarise(lowest).spread();
        result.at(index) = {
            .axis = up,
            .stands = survey.mean([&](int pose) { return standing(survey, legs, underside, up, pose); }),
            .floor_at_zero = ramp(at_zero, seldom, mostly),
            .level = 1 - ramp(spread, steady, unsteady),
            .travels = ramp(spread, near, far),
            .rests = rest == up,
            .declared = survey.skeleton().declared_up == up,
        };
    }
    return result;
}

}  // namespace footplant::rig
