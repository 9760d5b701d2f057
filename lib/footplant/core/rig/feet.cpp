#include "footplant/core/rig/feet.h"

#include <cmath>
#include <limits>
#include <numeric>

namespace footplant::rig {
namespace {

// A person's foot, as shares of thigh plus shin.
constexpr double ball_ahead = 0.15;
constexpr double ankle_height = 0.08;
/// Joints nearer than this share of the leg stand at the same place.
constexpr double same_spot = 0.02;

/// The offset of `point` from `joint`, in the frame of `joint`.
Vec3 local_offset(const Survey& survey, int joint, int point) {
    Vec3 sum = Vec3::Zero();
    for (int pose = 0; pose < survey.poses(); ++pose) {
        sum += survey.in_frame_of(joint, pose, survey.between(joint, point, pose));
    }
    return sum / survey.poses();
}

/// The way the body faces at `pose`, level and of unit length. Legs are ordered left before right.
Vec3 facing(const Survey& survey, const std::vector<Limb>& legs, const Vec3& up, int pose) {
    Vec3 left = Vec3::Zero();
    for (std::size_t i = 0; i + 1 < legs.size(); i += 2) {
        left += survey.between(legs[i + 1].hip, legs[i].hip, pose);
    }
    // Two knees bend the way the body faces. That holds in a mirrored file too, and for legs that the user named.
    Vec3 knees = Vec3::Zero();
    for (const Limb& leg : legs) {
        knees +=
            survey.between(leg.hip, leg.knee, pose) / leg.thigh - survey.between(leg.knee, leg.ankle, pose) / leg.shin;
    }
    knees -= knees.dot(up) * up;
    const Vec3 ahead = unit_or(left.cross(up) / legs.front().length(), unit_or(knees, Vec3::Zero()));
    constexpr double clearly_bent = 0.1;
    return legs.size() <= 2 && ahead.dot(knees) < -clearly_bent ? Vec3(-ahead) : ahead;
}

enum class Poses { sampled, rest };

/// The height at which a joint is down.
double low_height(const Survey& survey, Poses poses, int joint, const Vec3& up) {
    const auto height = [&](int pose) { return survey.at(joint, pose).dot(up); };
    return poses == Poses::rest ? height(survey.rest()) : survey.summarise(height).low;
}

/// The ankle's frame while its foot is flat on the ground.
struct FlatFoot {
    Vec3 up = Vec3::Zero();     ///< One world unit long, in the ankle's frame.
    Vec3 ahead = Vec3::Zero();  ///< Likewise.
    double height = 0;          ///< Of the ankle in the world.
};

/// Averages the poses in which the ankle is low and under the hip.
FlatFoot flat_foot(const Survey& survey, Poses poses, const Limb& leg, const std::vector<Limb>& legs, const Vec3& up) {
    constexpr double near_lowest = 0.02;
    constexpr double lean_power = 16;
    FlatFoot foot{.height = low_height(survey, poses, leg.ankle, up)};
    double total = 0;
    const bool rests = poses == Poses::rest;
    for (int pose = rests ? survey.rest() : 0; pose < (rests ? survey.rest() + 1 : survey.poses()); ++pose) {
        const double upright = (1 + cosine(survey.between(leg.ankle, leg.hip, pose), up)) / 2;
        const double lift = (survey.at(leg.ankle, pose).dot(up) - foot.height) / (near_lowest * leg.length());
        const double weight = std::pow(upright, lean_power) / square(1 + square(lift));
        foot.up += weight * survey.in_frame_of(leg.ankle, pose, up);
        foot.ahead += weight * survey.in_frame_of(leg.ankle, pose, facing(survey, legs, up, pose));
        total += weight;
    }
    if (total > 0) {
        foot.up /= total;
        foot.ahead /= total;
    }
    return foot;
}

/// How far the sole is below the ankle: down to the other feet, or to a floor at zero, or as on a person.
double sole_depth(const Survey& survey, Poses poses, const Limb& leg, const std::vector<Limb>& legs, const Vec3& up,
                  double height) {
    constexpr double deepest = 0.3;
    constexpr double rounding = 0.01;
    double floor = std::numeric_limits<double>::infinity();
    for (const Limb& other : legs) {
        if (other.foot.toe != no_joint) {
            floor = std::min(floor, low_height(survey, poses, other.foot.toe, up));
        }
    }
    for (const double depth : {height - floor, height}) {
        if (depth > -rounding * leg.length() && depth < deepest * leg.length()) {
            return std::max(depth, 0.0);
        }
    }
    return ankle_height * leg.length();
}

StandIn stand_in_by(const Survey& survey, Poses poses, const Limb& leg, const std::vector<Limb>& legs,
                    const Vec3& upward) {
    // As shares of the leg: an end farther ahead is the tip of the toes or beyond, and one nearer only points down.
    constexpr double farthest_ball = 0.2;
    constexpr double nearest_ball = 0.04;
    constexpr double paw_ahead = 0.06;
    const FlatFoot flat = flat_foot(survey, poses, leg, legs, upward);
    const double ahead = (legs.size() > 2 ? paw_ahead : ball_ahead) * leg.length();
    const double unit = flat.up.norm();  // Of the world, in the ankle's frame.
    if (leg.foot.tip != no_joint && unit > 0) {
        const Vec3 end = local_offset(survey, leg.ankle, leg.foot.tip);
        const Vec3 drop = end.dot(flat.up) / square(unit) * flat.up;
        const Vec3 level = end - drop;
        const double run = level.norm() / unit / leg.length();
        const double fall = -end.dot(flat.up) / square(unit) / leg.length();
        // A long bone down to the ground is an animal's foot, which stands on its end.
        if (fall > farthest_ball || (legs.size() > 4 && run > farthest_ball)) {
            return {end, true};
        }
        if (run > nearest_ball && fall > -run && level.dot(flat.ahead) > -level.norm() * unit / 2) {
            return {drop + std::min(1.0, farthest_ball / run) * level, true};
        }
        if (fall > run) {
            return {drop + ahead * flat.ahead, false};
        }
    }
    // A leg that ends in a point stands on that point.
    if (survey.skeleton()[leg.ankle].is_end_site || survey[leg.ankle].hints.has(Word::end)) {
        return {Vec3::Zero(), true};
    }
    return {ahead * flat.ahead - sole_depth(survey, poses, leg, legs, upward, flat.height) * flat.up, false};
}

/// The legs of a character, or its arms.
using LimbsOf = std::vector<Leg> Character::*;

/// The joints of the limbs, all that hangs from them and all that they hang from.
std::vector<bool> joints_of_limbs(const Skeleton& skeleton, const std::vector<Character>& characters, LimbsOf limbs) {
    std::vector<bool> in_leg(skeleton.joints.size());
    std::vector<int> tops;
    for (const Character& character : characters) {
        for (const LimbsOf kind : {&Character::legs, limbs}) {
            for (const Leg& leg : character.*kind) {
                tops.insert(tops.end(), {leg.hip, leg.ankle});
                in_leg[leg.hip] = in_leg[leg.ankle] = true;
            }
        }
    }
    for (int joint = 0; joint < skeleton.size(); ++joint) {
        const int parent = skeleton[joint].parent;
        in_leg[joint] = in_leg[joint] || (parent != no_joint && in_leg[parent]);
    }
    for (const int joint : skeleton.with_ancestors(tops)) {
        in_leg[joint] = true;
    }
    return in_leg;
}

/// The joints outside the legs that could be moved to an ankle. One that is only carried there by the bones above it
/// could not, without changing its bone's length.
std::vector<int> free_joints(const Survey& survey, const std::vector<Character>& characters, LimbsOf limbs) {
    const std::vector<bool> in_leg = joints_of_limbs(survey.skeleton(), characters, limbs);
    std::vector<bool> carries(in_leg.size());
    std::vector<int> joints;
    for (int joint = 0; joint < survey.size(); ++joint) {
        const Joint& source = survey.skeleton()[joint];
        const Bone& bone = survey[joint];
        if (in_leg[joint]) {
            continue;
        }
        const bool is_carried = source.parent != no_joint && carries[source.parent];
        carries[joint] = is_carried || bone.slides || bone.turn > least_turn;
        if ((bone.slides || !is_carried) && !bone.is_end && !source.is_prop &&
            std::ranges::all_of(source.can_translate, std::identity())) {
            joints.push_back(joint);
        }
    }
    return joints;
}

/// Whether `joint` is the ankle of a copy of the leg: moving it would stretch that copy's shin.
bool hangs_from_knee_copy(const Survey& survey, int joint, const Leg& leg, double tolerance) {
    constexpr int most_steps = 3;
    const Skeleton& skeleton = survey.skeleton();
    int above = skeleton[joint].parent;
    for (int step = 0; step < most_steps && above != no_joint; ++step, above = skeleton[above].parent) {
        if (survey.distance(above, leg.knee).median < tolerance) {
            return true;
        }
    }
    return false;
}

/// The world positions of all joints in one take, worked out for a frame when it is first asked for.
class TakePoses {
public:
    TakePoses(const Skeleton& skeleton, const Clip& take)
        : skeleton_(&skeleton), take_(&take), joints_(skeleton.joints.size()), poses_(take.frames()) {
        std::iota(joints_.begin(), joints_.end(), 0);
    }

    /// Whether `joint` stays at the ankle, or at a fixed distance within the foot, all through the take.
    [[nodiscard]] bool keeps_to(int joint, int ankle, double leg_length) {
        constexpr double within_foot = 0.12;
        double least = std::numeric_limits<double>::infinity();
        double most = 0;
        for (int frame = 0; frame < take_->frames(); ++frame) {
            if (poses_[frame].empty()) {
                forward_kinematics(*skeleton_, *take_, frame, joints_, poses_[frame]);
            }
            const double distance = (poses_[frame][joint].position - poses_[frame][ankle].position).norm() / leg_length;
            least = std::min(least, distance);
            most = std::max(most, distance);
            if (most > within_foot || most - least > same_spot) {
                return false;
            }
        }
        // What merely lies near a foot that stands still is no marker.
        const auto has_moved = [&](const std::vector<WorldTransform>& pose) {
            return (pose[ankle].position - poses_.front()[ankle].position).norm() > within_foot * leg_length;
        };
        return least <= most && (most < same_spot || std::ranges::any_of(poses_, has_moved));
    }

private:
    const Skeleton* skeleton_;
    const Clip* take_;
    std::vector<int> joints_;
    std::vector<std::vector<WorldTransform>> poses_;
};

/// Adds to each of the `limbs` the `candidates` that keep to its ankle or wrist in `take`.
void add_markers(const Survey& survey, const Clip& take, const std::vector<int>& candidates,
                 std::vector<Character>& characters, LimbsOf limbs) {
    TakePoses poses(survey.skeleton(), take);
    for (Character& character : characters) {
        for (Leg& leg : character.*limbs) {
            for (const int joint : candidates) {
                if (poses.keeps_to(joint, leg.ankle, character.leg_length) &&
                    std::ranges::count(leg.markers, joint) == 0 &&
                    !hangs_from_knee_copy(survey, joint, leg, same_spot * character.leg_length)) {
                    leg.markers.insert(std::ranges::upper_bound(leg.markers, joint), joint);
                }
            }
        }
    }
}

}  // namespace

StandIn find_stand_in(const Survey& survey, const Limb& leg, const std::vector<Limb>& legs, Axis up) {
    constexpr double agreeing = 0.05;  // As a share of the leg.
    const StandIn moving = stand_in_by(survey, Poses::sampled, leg, legs, direction_of(up));
    const StandIn resting = stand_in_by(survey, Poses::rest, leg, legs, direction_of(up));
    // A rest pose that stands as the takes do gives a point that stays the same once they are cleaned.
    const Vec3 gap = survey.placement(leg.ankle, 0).basis * (moving.offset - resting.offset);
    return gap.norm() < agreeing * leg.length() ? resting : moving;
}

std::optional<Vec3> find_foot_end(const Survey& survey, const Limb& leg, const StandIn& stand_in) {
    if (leg.foot.toe != no_joint || leg.foot.tip == no_joint) {
        return std::nullopt;
    }
    const Vec3 end = local_offset(survey, leg.ankle, leg.foot.tip);
    return end.isApprox(stand_in.offset) ? std::nullopt : std::optional(end);
}

std::optional<Vec3> find_toe_tip(const Survey& survey, const Limb& leg) {
    // As shares of the leg. The nub of a 3ds Max Biped may lie far beyond the paw.
    constexpr double shortest = 0.005;
    constexpr double longest = 0.4;
    const int toe = leg.foot.toe;
    if (toe == no_joint) {
        return std::nullopt;
    }
    const bool tip_is_past_toe = leg.foot.tip != toe && survey.skeleton().is_under(leg.foot.tip, toe);
    const int tip = tip_is_past_toe ? leg.foot.tip : survey[toe].tip;
    // An end that points up or back is an exporter's filler.
    const bool is_ahead = survey.bend(leg.ankle, toe, tip).low < pi / 2;
    const double length = survey.distance(toe, tip).median / leg.length();
    if (!is_ahead || length < shortest || length > longest) {
        return std::nullopt;
    }
    return local_offset(survey, toe, tip);
}

void find_markers(const Survey& survey, const std::vector<Clip>& samples, std::vector<Character>& characters) {
    for (const LimbsOf limbs : {&Character::legs, &Character::arms}) {
        const std::vector<int> candidates = free_joints(survey, characters, limbs);
        for (const Clip& take : samples) {
            add_markers(survey, take, candidates, characters, limbs);
        }
    }
}

}  // namespace footplant::rig
