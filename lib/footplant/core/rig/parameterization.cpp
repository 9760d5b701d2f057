#include "footplant/core/rig/parameterization.h"

#include "footplant/core/motion/knee.h"
#include "footplant/core/rig/corners.h"

namespace footplant {
namespace {

// A knee and an ankle move less of the leg than the hip does, so their turns count for these shares of its turn.
constexpr double ankle_stiffness = 0.75;
constexpr double knee_stiffness = 0.65;
/// A robot tracks its angles more closely than its place in the world.
constexpr double robot_stiffness = 2;
/// A joint of the spine moves both arms and the head.
constexpr double spine_stiffness = 2;
/// So many joints of a spine are bent at most. More would add little but cost.
constexpr int most_spine_joints = 3;

/// A hinge for each channel that the limits of a joint leave free.
std::vector<Dof> channel_hinges(const RotationLimits& limits, const Track& track, FrameRange frames) {
    Path angles =
        tabulate<Vec3>(frames.size(), [&](int i) { return limits.angles_of(track.rotation[frames.start + i]); });
    std::vector<Dof> hinges;
    for (const int channel : axes_of(limits.order)) {
        Dof hinge;
        for (Vec3& outer : angles) {
            hinge.lower.push_back(radians(limits.low[channel] - outer[channel]));
            hinge.upper.push_back(radians(limits.high[channel] - outer[channel]));
            outer[channel] = 0;
            hinge.axis.emplace_back(limits.pre * from_euler(outer, limits.order) * Vec3::Unit(channel));
        }
        if (limits.low[channel] < limits.high[channel]) {
            hinges.insert(hinges.begin(), std::move(hinge));
        }
    }
    return hinges;
}

/// The hinge of a robot, which the input may have past its limits.
Dof robot_hinge(const Joint& joint, Signal angles) {
    constexpr double far = 2;  // In radians. No joint is turned so far, and its parameter soon has no end.
    const auto parameter_of = [&](double turn) { return 2 * std::tan(std::clamp(turn, -far, far) / 2); };
    const RotationLimits& limits = *joint.limits;
    const int frames = count(angles);
    return {
        .axis = Path(frames, limits.pre * Vec3::UnitX()),
        .lower = tabulate<double>(frames, [&](int i) { return parameter_of(radians(limits.low.x()) - angles[i]); }),
        .upper = tabulate<double>(frames, [&](int i) { return parameter_of(radians(limits.high.x()) - angles[i]); }),
        .angles = std::move(angles),
        .top_speed = joint.body->top_speed};
}

/// Lets no hinge of a robot move much faster than it did or than the fastest of them, nor jerk much more than any did.
void limit_rates(Parameterization& parameterization, double dt) {
    constexpr double own_share = 1.05;
    constexpr double fastest_share = 0.7;
    constexpr double added_speed = 0.3;
    constexpr double added_jerk = 150;
    std::vector<Dof*> hinges;
    double fastest = 0;
    double sharpest = 0;
    for (LimbChain& limb : parameterization.limbs) {
        for (Link& link : limb.links) {
            for (Dof& dof : link.dofs) {
                hinges.push_back(&dof);
                fastest = std::max(fastest, peak_derivative(dof.angles, 1, dt));
                sharpest = std::max(sharpest, peak_derivative(dof.angles, 3, dt));
            }
        }
    }
    for (Dof* hinge : hinges) {
        const double own = peak_derivative(hinge->angles, 1, dt);
        hinge->top_speed =
            std::min(std::max(own_share * own, fastest_share * fastest) + added_speed, std::max(hinge->top_speed, own));
        hinge->top_jerk = own_share * sharpest + added_jerk;
    }
}

/// A ball joint, or the hinges that its limits leave it.
std::vector<Dof> dofs_of(const Joint& joint, const Track& track, FrameRange frames) {
    return joint.limits ? channel_hinges(*joint.limits, track, frames) : std::vector<Dof>(1);
}

/// Per frame, how a knee or an elbow bends.
struct Bending {
    Path axis;  ///< In its parent's space.
    Signal bends;
};

/// An elbow's joint may carry the twist of the forearm, so it has no one axis of its own. It bends in the plane of its
/// bones, and when it is nearly straight, in the plane that those mostly have.
Bending bending_of_elbow(const BodyModel& model, const Clip& clip, FrameRange frames, const Arm& arm) {
    constexpr double nearly_straight = 0.2;  // The sine of a bend.
    const std::vector<int> joints = model.skeleton().with_ancestors({arm.knee, arm.ankle});
    std::vector<WorldTransform> pose;
    Path normals;
    Signal cosines;
    Vec3 upper = Vec3::UnitY();
    for (int frame = frames.start; frame < frames.end; ++frame) {
        forward_kinematics(model.skeleton(), clip, frame, joints, pose);
        const Mat3 back = pose[model.skeleton()[arm.knee].parent].basis.inverse();
        upper = unit_or(back * (pose[arm.knee].position - pose[arm.hip].position), upper);
        const Vec3 lower = unit_or(back * (pose[arm.ankle].position - pose[arm.knee].position), upper);
        normals.push_back(upper.cross(lower));
        cosines.push_back(upper.dot(lower));
    }
    const Vec3 usual = unit_or(sum_over(normals, {0, frames.size()}), upper.unitOrthogonal());
    Bending bending;
    for (int i = 0; i < frames.size(); ++i) {
        const double straightness = cosines[i] > 0 ? 1 - smoothstep(0, 2 * nearly_straight, normals[i].norm()) : 0;
        bending.axis.push_back(unit_or(normals[i] + 2 * nearly_straight * straightness * usual, usual));
        bending.bends.push_back(std::atan2(normals[i].dot(bending.axis.back()), cosines[i]));
    }
    return bending;
}

/// Of a leg or an arm.
class LimbParameterizer {
public:
    LimbParameterizer(const BodyModel& model, const Clip& clip, FrameRange frames, const Leg& leg)
        : model_(model),
          skeleton_(model.skeleton()),
          character_(model.character()),
          clip_(clip),
          frames_(frames),
          leg_(leg) {}

    [[nodiscard]] LimbChain limb(std::vector<ContactSite> sites, const Bending& bending, int parameter) const {
        LimbChain limb{links(), std::move(sites), {parameter, parameter}};
        for (Link& link : limb.links) {
            if (!turns(link.joint)) {
                continue;
            }
            const Joint& joint = skeleton_[link.joint];
            link.dofs = joint.body
                            ? std::vector{robot_hinge(joint, hinge_angles(skeleton_, clip_, link.joint, frames_))}
                            : dofs_of(joint, clip_.tracks[link.joint], frames_);
            if (link.joint == leg_.knee && !link.dofs.empty()) {
                limb.mid_joint = {limb.parameters.end, keep_to_hinge(link, bending.axis), bending.bends};
            }
            for (Dof& dof : link.dofs) {
                dof.parameter = limb.parameters.end;
                dof.stiffness = link.joint == leg_.knee                      ? knee_stiffness
                                : skeleton_.is_under(link.joint, leg_.ankle) ? ankle_stiffness
                                                                             : 1;
                dof.stiffness *= joint.body ? robot_stiffness : 1;
                limb.parameters.end += dof.size();
            }
        }
        return limb;
    }

    [[nodiscard]] std::vector<ContactSite> sites_of_leg() const {
        if (std::vector<ContactSite> sites = leg_.sole.points; !sites.empty()) {
            sites.insert(sites.begin(), {leg_.knee});
            return sites;
        }
        const ContactSite toe =
            leg_.toe != no_joint ? ContactSite{leg_.toe} : ContactSite{leg_.ankle, leg_.virtual_toe};
        const ContactSite tip = leg_.toe != no_joint && leg_.toe_tip ? ContactSite{leg_.toe, *leg_.toe_tip} : toe;
        std::vector<ContactSite> sites = {{leg_.knee}, {leg_.ankle}, toe, tip};
        std::ranges::move(corners_of(model_, clip_, frames_, leg_), std::back_inserter(sites));
        return sites;
    }

    /// `side` is the axis of the knee in its own frame.
    [[nodiscard]] Bending bending_of_knee(const LegPath& path, const Vec3& side) const {
        const auto axis = [&](int i) {
            return axis_through(WorldTransform{}.child(clip_.tracks[leg_.knee][frames_.start + i]).basis, side);
        };
        return {tabulate<Vec3>(frames_.size(), axis), bends_of(path)};
    }

private:
    [[nodiscard]] std::vector<Link> links() const {
        const bool is_detached = !skeleton_.is_under(leg_.ankle, leg_.knee);
        std::vector<Link> links;
        for (const int joint : skeleton_.with_ancestors({is_detached ? leg_.knee : skeleton_[leg_.ankle].parent})) {
            links.push_back({joint});
        }
        for (const int joint : skeleton_.with_ancestors({leg_.ankle, leg_.toe})) {
            if (skeleton_.is_under(joint, leg_.ankle)) {
                links.push_back(
                    {joint, {}, is_detached && joint == leg_.ankle ? parent_offsets() : std::vector<WorldTransform>()});
            }
        }
        return links;
    }

    [[nodiscard]] std::vector<WorldTransform> parent_offsets() const {
        const int parent = skeleton_[leg_.ankle].parent;
        const std::vector<int> joints = skeleton_.with_ancestors({leg_.knee, parent});
        std::vector<WorldTransform> pose;
        return tabulate<WorldTransform>(frames_.size(), [&](int i) {
            forward_kinematics(skeleton_, clip_, frames_.start + i, joints, pose);
            return pose[leg_.knee].inverse() * (parent == no_joint ? WorldTransform{} : pose[parent]);
        });
    }

    /// The named joints do, and any joint with fewer than three channels that moves this leg alone.
    [[nodiscard]] bool turns(int joint) const {
        const auto is_moved = [&](const Leg& other) { return &other != &leg_ && skeleton_.is_under(other.hip, joint); };
        const bool is_named = joint == leg_.hip || joint == leg_.knee || joint == leg_.ankle;
        const bool is_hinge = skeleton_[joint].rotation_channels < 3 && joint != leg_.toe &&
                              joint > character_.pelvis && std::ranges::none_of(character_.legs, is_moved) &&
                              std::ranges::none_of(character_.arms, is_moved) &&
                              std::ranges::count(character_.spine, joint) == 0;
        return skeleton_[joint].rotation_channels > 0 && (is_named || is_hinge);
    }

    /// Leaves a knee one hinge: about `axis`, or else its channel that is nearest to that. Returns its sense.
    [[nodiscard]] static double keep_to_hinge(Link& knee, const Path& axis) {
        if (!knee.dofs.front().is_hinge()) {
            knee.dofs.front().axis = axis;
            return 1;
        }
        const auto along = [&](const Dof& hinge) { return std::abs(hinge.axis.front().dot(axis.front())); };
        knee.dofs = {std::ranges::max(knee.dofs, {}, along)};
        return knee.dofs.front().axis.front().dot(axis.front()) < 0 ? -1 : 1;
    }

    const BodyModel& model_;
    const Skeleton& skeleton_;
    const Character& character_;
    const Clip& clip_;
    FrameRange frames_;
    const Leg& leg_;
};

}  // namespace

Parameterization parameterize_legs(const BodyModel& model, const Clip& clip, FrameRange frames, const Body& body) {
    const std::vector<Vec3> sides = model.knee_sides(clip);
    Parameterization parameterization{frames};
    for (int leg = 0; leg < count(sides); ++leg) {
        const LimbParameterizer own(model, clip, frames, model.character().legs[leg]);
        parameterization.limbs.push_back(own.limb(own.sites_of_leg(), own.bending_of_knee(body.legs[leg], sides[leg]),
                                                  leg == 0 ? root_parameters : parameterization.size()));
    }
    if (body.is_robot()) {
        limit_rates(parameterization, body.dt);
    }
    return parameterization;
}

void parameterize_trunk(Parameterization& parameterization, const BodyModel& model, const Clip& clip) {
    const Skeleton& skeleton = model.skeleton();
    const Character& character = model.character();
    const FrameRange frames = parameterization.frames;
    std::vector<int> spine = character.spine;
    std::erase_if(spine, [&](int joint) {
        const auto hangs_from_it = [&](const Leg& limb) { return skeleton.is_under(limb.hip, joint); };
        return skeleton[joint].rotation_channels == 0 || std::ranges::any_of(character.legs, hangs_from_it) ||
               std::ranges::none_of(character.arms, hangs_from_it);
    });
    const int bent = std::min(count(spine), most_spine_joints);
    spine = tabulate<int>(bent, [&](int i) { return spine[i * count(spine) / bent]; });

    LimbChain trunk{{}, {{character.pelvis}}, {parameterization.size(), parameterization.size()}, {}, LimbEnd::other};
    for (const int joint : skeleton.with_ancestors({spine.empty() ? character.pelvis : spine.back()})) {
        Link& link = trunk.links.emplace_back(Link{joint});
        if (std::ranges::count(spine, joint) > 0) {
            link.dofs = dofs_of(skeleton[joint], clip.tracks[joint], frames);
        }
        for (Dof& dof : link.dofs) {
            dof.parameter = trunk.parameters.end;
            dof.stiffness = spine_stiffness;
            trunk.parameters.end += dof.size();
        }
    }
    parameterization.limbs.push_back(trunk);
    for (const Arm& arm : character.arms) {
        LimbChain limb =
            LimbParameterizer(model, clip, frames, arm)
                .limb({{arm.knee}, {arm.ankle}}, bending_of_elbow(model, clip, frames, arm), parameterization.size());
        limb.end = limb.links.back().dofs.empty() ? LimbEnd::other : LimbEnd::palm;
        for (int i = 0; i < std::min(count(limb.links), count(trunk.links)); ++i) {
            if (limb.links[i].joint == trunk.links[i].joint) {
                limb.links[i] = trunk.links[i];
            }
        }
        parameterization.limbs.push_back(std::move(limb));
    }
}

}  // namespace footplant
