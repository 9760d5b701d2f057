#include "footplant/core/rig/body_model.h"

namespace footplant {
namespace {

LegPose pose_of(const Leg& leg, const std::vector<WorldTransform>& pose) {
    const WorldTransform& ankle = pose[leg.ankle];
    const Vec3 toe = leg.toe != no_joint ? pose[leg.toe].position : ankle.to_world(leg.virtual_toe);
    const Vec3 tip = leg.toe != no_joint && leg.toe_tip ? pose[leg.toe].to_world(*leg.toe_tip) : toe;
    return {pose[leg.hip].position, pose[leg.knee].position, ankle.position, toe, tip, Vec3::UnitX()};
}

void place_sole(const Leg& leg, const std::vector<WorldTransform>& pose, int frame, LegPath& path) {
    path.skin[frame] = {path.toe[frame].x(), INFINITY, path.toe[frame].z()};
    for (int i = 0; i < count(path.sole); ++i) {
        const ContactSite& point = leg.sole.points[i];
        path.sole[i][frame] = pose[point.joint].to_world(point.offset) - point.radius * Vec3::UnitY();
        path.skin[frame].y() = std::min(path.skin[frame].y(), path.sole[i][frame].y());
    }
    path.forward[frame] = (pose[leg.ankle].basis * leg.sole.forward).normalized();
    path.left[frame] = (pose[leg.ankle].basis * leg.sole.left).normalized();
}

LegPath empty_path_of(const Leg& leg, int frames) {
    const auto path = [&](bool is_used = true) { return Path(is_used ? frames : 0); };
    const bool has_sole = !leg.sole.points.empty();
    return {{path(), path(), path(), path(), path(), path()},
            path(has_sole || !leg.skin.empty()),
            std::vector(leg.sole.points.size(), path(has_sole)),
            path(has_sole),
            path(has_sole)};
}

}  // namespace

BodyModel::BodyModel(const Skeleton& skeleton, const Character& character, Axis up, Spread spread)
    : skeleton_(skeleton), character_(character), spread_(std::move(spread)) {
    const Vec3 y = direction_of(up);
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
    std::vector<int> joints = skeleton_.is_robot() ? skeleton_.all_joints() : body_joints();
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
    constexpr int enough_frames = 50;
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
    const auto empty_path = [&](int leg) { return empty_path_of(character_.legs[leg], frames.size()); };
    Body body{dt, Path(frames.size()), tabulate<LegPath>(count(character_.legs), empty_path)};
    spread_frames({0, frames.size()}, spread_, [&](FrameRange own) {
        const auto in_clip = [&](int i) { return frames.start + own.start + i; };
        const Clip edited = edits.empty() ? Clip() : sampled(clip, tabulate<int>(own.size(), in_clip), edits);
        std::vector<WorldTransform> pose;
        std::vector<PackedSkin> skins;
        std::ranges::for_each(character_.legs, [&](const Leg& leg) { skins.emplace_back(leg.skin); });
        for (int frame = own.start; frame < own.end; ++frame) {
            forward_kinematics(skeleton_, edits.empty() ? clip : edited,
                               edits.empty() ? frames.start + frame : frame - own.start, joints, pose, world_);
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
                if (!leg.sole.empty()) {
                    place_sole(character_.legs[i], pose, frame, leg);
                } else if (!leg.skin.empty()) {
                    leg.skin[frame] = {points.toe.x(), skins[i].least_height(pose), points.toe.z()};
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

void BodyModel::add_mass_and_underside(const Clip& clip, Body& body) const {
    constexpr double usual_thickness = 0.07;  // In metres from a joint to the outside of its mesh.
    std::vector<int> joints = skeleton_.all_joints();
    std::erase_if(joints, [&](int joint) { return skeleton_[joint].is_end_site; });
    std::vector<ContactSite> balls;
    double mass = 0;
    for (const int joint : joints) {
        mass += skeleton_[joint].body->mass;
        const auto holds = [&](const Leg& leg) { return skeleton_.is_under(joint, leg.knee); };
        const auto leg = std::ranges::find_if(character_.legs, holds);
        if (leg == character_.legs.end() || leg->knee == joint) {
            balls.push_back({joint, Vec3::Zero(), usual_thickness});
        }
        for (const Ball& ball : leg == character_.legs.end() ? skeleton_[joint].body->shapes : std::vector<Ball>()) {
            balls.push_back({joint, ball.centre, ball.radius * character_.scale});
        }
    }
    body.mass_centre = body.underside = body.pelvis;
    std::vector<WorldTransform> pose;
    for (int frame = 0; frame < clip.frames(); ++frame) {
        forward_kinematics(skeleton_, clip, frame, joints, pose, world_);
        for (const int joint : joints) {
            const RigidBody& own = *skeleton_[joint].body;
            body.mass_centre[frame] +=
                (mass > 0 ? own.mass / mass : 0) * (pose[joint].to_world(own.mass_centre) - body.pelvis[frame]);
        }
        double& lowest = body.underside[frame].y();
        for (const ContactSite& ball : balls) {
            lowest = std::min(lowest, pose[ball.joint].to_world(ball.offset).y() - ball.radius);
        }
    }
}

Path BodyModel::path_of(const Clip& clip, int joint) const {
    Path path = world_path(skeleton_, clip, joint);
    for (Vec3& point : path) {
        point = world_.to_world(point);
    }
    return path;
}

}  // namespace footplant
