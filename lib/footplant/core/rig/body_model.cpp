#include "footplant/core/rig/body_model.h"

namespace footplant {
namespace {

LegPose pose_of(const Leg& leg, const std::vector<WorldTransform>& pose) {
    const WorldTransform& ankle = pose[leg.ankle];
    const Vec3 toe = leg.toe != no_joint ? pose[leg.toe].position : ankle.to_world(leg.toe_stand_in);
    const Vec3 tip = leg.toe != no_joint && leg.toe_tip ? pose[leg.toe].to_world(*leg.toe_tip) : toe;
    return {pose[leg.hip].position, pose[leg.knee].position, ankle.position, toe, tip, Vec3::UnitX()};
}

}  // namespace

BodyModel::BodyModel(const Skeleton& skeleton, const Character& character, Axis up, Spread spread)
    : skeleton_(skeleton), character_(character), spread_(std::move(spread)) {
    const Vec3 y = sign_of(up) * Vec3::Unit(coordinate_of(up));
    const Vec3 x = Vec3::Unit(coordinate_of(up) == 0 ? 1 : 0);
    world_.basis << x.transpose(), y.transpose(), x.cross(y).transpose();
    world_.basis *= character.scale;
}

Point BodyModel::in_file(const Vec3& point) const {
    return to_point(world_.basis.transpose() * point / square(character_.scale));
}

std::vector<int> BodyModel::moving_joints() const {
    std::vector<int> joints = {character_.pelvis};
    for (const Leg& leg : character_.legs) {
        joints.insert(joints.end(), {leg.hip, leg.knee, leg.ankle, leg.toe});
    }
    std::erase(joints, no_joint);
    return joints;
}

std::vector<int> BodyModel::body_joints() const {
    std::vector<int> joints = moving_joints();
    for (const Leg& leg : character_.legs) {
        for (const SkinVertex& vertex : leg.skin) {
            std::ranges::transform(vertex, std::back_inserter(joints), &BoneWeight::joint);
        }
    }
    std::ranges::sort(joints);
    joints.erase(std::unique(joints.begin(), joints.end()), joints.end());
    return joints;
}

std::vector<int> BodyModel::joints_to_load(Limbs limbs) const {
    std::vector<int> joints = body_joints();
    const auto add_limb = [&](const Leg& limb) {
        joints.insert(joints.end(), {limb.knee, limb.ankle});
        joints.insert(joints.end(), limb.markers.begin(), limb.markers.end());
        std::ranges::transform(limb.twist_bones, std::back_inserter(joints), &TwistBone::joint);
    };
    std::ranges::for_each(character_.legs, add_limb);
    if (limbs == Limbs::all) {
        std::ranges::for_each(character_.arms, add_limb);
        joints.insert(joints.end(), character_.spine.begin(), character_.spine.end());
    }
    return joints;
}

std::vector<int> BodyModel::arm_joints() const {
    std::vector<int> joints;
    for (const Arm& arm : character_.arms) {
        joints.insert(joints.end(), {arm.hip, arm.knee, arm.ankle});
    }
    return joints;
}

std::vector<Vec3> BodyModel::knee_sides(const Clip& clip, const std::vector<TrackEdit>& edits) const {
    constexpr double toe_weight = 0.02;
    constexpr int enough_frames = 400;
    const int step = 1 + clip.frames() / enough_frames;
    const Clip sample =
        sampled(clip, tabulate<int>((clip.frames() + step - 1) / step, [&](int i) { return i * step; }), edits);
    const std::vector<int> joints = skeleton_.with_ancestors(moving_joints());
    std::vector<Vec3> sides(character_.legs.size(), Vec3::Zero());
    std::vector<WorldTransform> pose;
    for (int frame = 0; frame < sample.frames(); ++frame) {
        forward_kinematics(skeleton_, sample, frame, joints, pose, world_);
        for (int i = 0; i < count(sides); ++i) {
            const LegPose leg = pose_of(character_.legs[i], pose);
            const Vec3 thigh = unit_or(leg.knee - leg.hip, Vec3::Zero());
            const Vec3 shin = unit_or(leg.heel - leg.knee, Vec3::Zero());
            const Vec3 side = thigh.cross(shin) + toe_weight * unit_or(leg.toe - leg.heel, Vec3::Zero()).cross(shin);
            sides[i] += side.norm() * axis_through(pose[character_.legs[i].knee].basis.transpose(), side);
        }
    }
    for (int i = 0; i < count(sides); ++i) {
        const Leg& leg = character_.legs[i];
        if (const auto hinge = skeleton_[leg.knee].hinge()) {
            sides[i] = hinge->dot(sides[i]) < 0 ? Vec3(-*hinge) : *hinge;
        }
        const Vec3 shin = pose[leg.knee].basis.transpose() * (pose[leg.ankle].position - pose[leg.knee].position);
        sides[i] = unit_or(sides[i], unit_or(shin, Vec3::UnitY()).unitOrthogonal());
    }
    return sides;
}

Body BodyModel::body_of(const Clip& clip, double dt) const {
    return body_of(clip, dt, {0, clip.frames()}, {});
}

Body BodyModel::body_of(const Clip& clip, double dt, FrameRange frames, const std::vector<TrackEdit>& edits) const {
    const std::vector<int> joints = skeleton_.with_ancestors(body_joints());
    const std::vector<Vec3> sides = knee_sides(clip, edits);
    Body body{dt, Path(frames.size())};
    body.legs.resize(character_.legs.size());
    for (LegPath& leg : body.legs) {
        for (Path* path : {&leg.hip, &leg.knee, &leg.heel, &leg.toe, &leg.tip, &leg.side}) {
            path->resize(frames.size());
        }
        leg.skin.resize(character_.legs.front().skin.empty() ? 0 : frames.size());
    }
    spread_frames({0, frames.size()}, spread_, [&](FrameRange own) {
        const Clip part =
            sampled(clip, tabulate<int>(own.size(), [&](int i) { return frames.start + own.start + i; }), edits);
        std::vector<WorldTransform> pose;
        for (int frame = own.start; frame < own.end; ++frame) {
            forward_kinematics(skeleton_, part, frame - own.start, joints, pose, world_);
            body.pelvis[frame] = pose[character_.pelvis].position;
            for (int i = 0; i < count(body.legs); ++i) {
                const LegPose points = pose_of(character_.legs[i], pose);
                LegPath& leg = body.legs[i];
                leg.hip[frame] = points.hip;
                leg.knee[frame] = points.knee;
                leg.heel[frame] = points.heel;
                leg.toe[frame] = points.toe;
                leg.tip[frame] = points.tip;
                leg.side[frame] = axis_through(pose[character_.legs[i].knee].basis, sides[i]);
                if (!leg.skin.empty()) {
                    leg.skin[frame] = {points.toe.x(), lowest_of(character_.legs[i].skin, pose), points.toe.z()};
                }
            }
        }
    });
    return body;
}

std::vector<ArmPath> BodyModel::arms_of(const Clip& clip) const {
    const std::vector<int> joints = skeleton_.with_ancestors(arm_joints());
    std::vector<ArmPath> arms(character_.arms.size());
    std::vector<WorldTransform> pose;
    for (int frame = 0; frame < clip.frames() && !arms.empty(); ++frame) {
        forward_kinematics(skeleton_, clip, frame, joints, pose, world_);
        for (int i = 0; i < count(arms); ++i) {
            arms[i].shoulder.push_back(pose[character_.arms[i].hip].position);
            arms[i].elbow.push_back(pose[character_.arms[i].knee].position);
            arms[i].wrist.push_back(pose[character_.arms[i].ankle].position);
        }
    }
    return arms;
}

Path BodyModel::path_of(const Clip& clip, int joint) const {
    Path path = world_path(skeleton_, clip, joint);
    for (Vec3& point : path) {
        point = world_.to_world(point);
    }
    return path;
}

}  // namespace footplant
