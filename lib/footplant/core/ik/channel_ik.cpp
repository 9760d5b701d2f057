#include "footplant/core/ik/channel_ik.h"

#include <Eigen/Cholesky>

namespace footplant {
namespace {

constexpr int most_steps = 8;
/// On the miss of the toe, the heel and the knee.
constexpr std::array<double, 3> point_weights = {1, 0.3, 0.06};
/// Metres of missed toe that a radian from the first guess is worth. It settles what the points leave open.
constexpr double guess_weight = 0.006;
constexpr double longest_turn = 0.3;
constexpr double settled_turn = 1e-6;

using Misses = Eigen::Matrix<double, 9, 1>;

/// One joint's rotation as three angles. Those of a free joint turn it from the first guess.
struct Channels {
    RotationLimits limits;
    Vec3 first = Vec3::Zero();
    Vec3 angles = Vec3::Zero();

    Channels(const Joint& joint, const Quat& rotation)
        : limits(joint.limits.value_or(
              RotationLimits{Vec3::Constant(-90), Vec3::Constant(90), EulerOrder::xyz, rotation})),
          first(joint.limits ? limits.angles_of(rotation) : Vec3::Zero()),
          angles(first) {}

    /// About which an angle turns the joint, in its parent's frame.
    [[nodiscard]] Vec3 axis(int channel) const {
        Vec3 later = angles;
        for (const int other : axes_of(limits.order)) {
            later[other] = 0;
            if (other == channel) {
                break;
            }
        }
        return limits.pre * from_euler(later, limits.order) * Vec3::Unit(channel);
    }
};

/// A Gauss-Newton step that stays within the limits. `jacobian` has three columns a joint. Returns its size.
double take_step(std::vector<Channels>& joints, const Eigen::MatrixXd& jacobian, const Misses& misses) {
    Eigen::MatrixXd normal = jacobian.transpose().lazyProduct(jacobian);
    Eigen::VectorXd pull = jacobian.transpose().lazyProduct(misses);
    for (int i = 0; i < pull.size(); ++i) {
        const Channels& joint = joints[i / 3];
        const double angle = joint.angles[i % 3];
        pull[i] += square(guess_weight) * radians(joint.first[i % 3] - angle);
        const bool is_stopped = pull[i] > 0 ? angle >= joint.limits.high[i % 3] : angle <= joint.limits.low[i % 3];
        normal(i, i) += is_stopped ? 1 / square(settled_turn) : square(guess_weight) + misses.squaredNorm();
    }
    const Eigen::VectorXd step = normal.llt().solve(pull);
    const double size = step.cwiseAbs().maxCoeff();
    for (int i = 0; i < count(joints) && std::isfinite(size); ++i) {
        const Vec3 turn = step.segment<3>(3 * i) * degrees(longest_turn / std::max(size, longest_turn));
        joints[i].angles = joints[i].limits.clamp(joints[i].angles + turn);
    }
    return size;
}

}  // namespace

ChannelIk::ChannelIk(const BodyModel& model, int leg)
    : model_(model),
      leg_(model.character().legs[leg]),
      chain_(model.skeleton().with_ancestors({leg_.knee, leg_.ankle, leg_.toe})) {
    const Skeleton& skeleton = model.skeleton();
    const auto turns_it_alone = [&](int joint) {
        const auto is_moved = [&](const Leg& other) { return &other != &leg_ && skeleton.is_under(other.hip, joint); };
        return joint > model.character().pelvis && std::ranges::none_of(model.character().legs, is_moved);
    };
    for (const int joint : chain_) {
        const bool is_named = joint == leg_.hip || joint == leg_.knee || joint == leg_.ankle;
        const bool is_hinge = skeleton[joint].rotation_channels < 3 && joint != leg_.toe && turns_it_alone(joint);
        if (skeleton[joint].rotation_channels > 0 && (is_named || is_hinge)) {
            joints_.push_back(joint);
        }
    }
}

std::vector<Quat> ChannelIk::solve(const Clip& clip, int frame, const LegPose& goal) const {
    const Skeleton& skeleton = model_.skeleton();
    std::vector<Channels> joints;
    joints.reserve(joints_.size());
    for (const int joint : joints_) {
        joints.emplace_back(skeleton[joint], clip.tracks[joint].rotation[frame]);
    }
    std::vector<WorldTransform> pose(chain_.back() + 1);
    const auto parent_of = [&](int joint) {
        return skeleton[joint].parent == no_joint ? model_.world() : pose[skeleton[joint].parent];
    };
    for (int step = 0; step < most_steps && !joints.empty(); ++step) {
        for (int i = 0; const int joint : chain_) {
            Transform local = clip.tracks[joint][frame];
            if (i < count(joints) && joints_[i] == joint) {
                local.rotation = joints[i].limits.rotation(joints[i].angles);
                ++i;
            }
            pose[joint] = parent_of(joint).child(local);
        }
        const Vec3 toe = leg_.toe != no_joint ? pose[leg_.toe].position : pose[leg_.ankle].to_world(leg_.toe_stand_in);
        const std::array points = {toe, pose[leg_.ankle].position, pose[leg_.knee].position};
        const std::array owners = {std::max(leg_.toe, leg_.ankle), leg_.ankle, leg_.knee};
        const std::array goals = {goal.toe, goal.heel, goal.knee};
        Misses misses;
        Eigen::MatrixXd jacobian = Eigen::MatrixXd::Zero(misses.size(), 3 * count(joints));
        for (int point = 0; point < 3; ++point) {
            misses.segment<3>(3 * point) = point_weights[point] * (goals[point] - points[point]);
            for (int i = 0; i < count(joints); ++i) {
                const Mat3 basis = parent_of(joints_[i]).basis;
                const Vec3 arm = basis.inverse() * (points[point] - pose[joints_[i]].position);
                for (int channel = 0; channel < 3 && skeleton.is_under(owners[point], joints_[i]); ++channel) {
                    jacobian.block<3, 1>(3 * point, 3 * i + channel) =
                        point_weights[point] * (basis * joints[i].axis(channel).cross(arm));
                }
            }
        }
        if (!(take_step(joints, jacobian, misses) > settled_turn)) {
            break;
        }
    }
    return tabulate<Quat>(count(joints), [&](int i) { return joints[i].limits.rotation(joints[i].angles); });
}

}  // namespace footplant
