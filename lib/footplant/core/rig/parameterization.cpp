#include "footplant/core/rig/parameterization.h"

#include "footplant/core/motion/knee.h"
#include "footplant/core/rig/contact_sites.h"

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
constexpr int max_spine_joints = 3;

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

/// A robot's hinge, the hinges that a joint's limits leave it, or else a ball joint.
std::vector<Dof> dofs_of(const Skeleton& skeleton, const Clip& clip, int joint, FrameRange frames) {
    const Joint& own = skeleton[joint];
    if (own.body) {
        return {robot_hinge(own, hinge_angles(skeleton, clip, joint, frames))};
    }
    return own.limits ? channel_hinges(*own.limits, clip.tracks[joint], frames) : std::vector<Dof>(1);
}

/// Gives the dofs of `link` the next parameters of `limb`.
void assign_parameters(LimbChain& limb, Link& link, double stiffness) {
    for (Dof& dof : link.dofs) {
        dof.parameter = limb.parameters.end;
        dof.stiffness = stiffness;
        limb.parameters.end += dof.size();
    }
}

/// Leaves a knee one hinge: about `axis`, or else its channel that is nearest to that. Returns its sense.
double reduce_to_hinge(Link& knee, const Path& axis) {
    if (!knee.dofs.front().is_hinge()) {
        knee.dofs.front().axis = axis;
        return 1;
    }
    const auto along = [&](const Dof& hinge) { return std::abs(hinge.axis.front().dot(axis.front())); };
    knee.dofs = {std::ranges::max(knee.dofs, {}, along)};
    return knee.dofs.front().axis.front().dot(axis.front()) < 0 ? -1 : 1;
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

/// `side` is the axis of the knee in its own frame.
Bending bending_of_knee(const Track& knee, FrameRange frames, const LegPath& path, const Vec3& side) {
    const auto axis = [&](int i) { return axis_through(WorldTransform{}.child(knee[frames.start + i]).basis, side); };
    return {tabulate<Vec3>(frames.size(), axis), bends_of(path)};
}

/// From a root down to the toe. A detached foot follows its knee.
std::vector<Link> links_of(const Skeleton& skeleton, const Clip& clip, FrameRange frames, const Leg& leg) {
    const bool is_detached = leg.is_detached(skeleton);
    const int parent = skeleton[leg.ankle].parent;
    std::vector<Link> links;
    for (const int joint : skeleton.with_ancestors({is_detached ? leg.knee : parent})) {
        links.push_back({joint});
    }
    const std::size_t ankle = links.size();
    for (const int joint : skeleton.with_ancestors({leg.ankle, leg.toe})) {
        if (skeleton.is_under(joint, leg.ankle)) {
            links.push_back({joint});
        }
    }
    const std::vector<int> joints = skeleton.with_ancestors({leg.knee, parent});
    std::vector<WorldTransform> pose;
    links[ankle].parent_offsets = tabulate<WorldTransform>(is_detached ? frames.size() : 0, [&](int i) {
        forward_kinematics(skeleton, clip, frames.start + i, joints, pose);
        return pose[leg.knee].inverse() * (parent == no_joint ? WorldTransform{} : pose[parent]);
    });
    return links;
}

/// The hip, knee and ankle may, and any joint with fewer than three channels that moves this limb alone.
bool may_turn(const BodyModel& model, const Leg& limb, int joint) {
    const Skeleton& skeleton = model.skeleton();
    const Character& character = model.character();
    const auto is_moved = [&](const Leg& other) { return &other != &limb && skeleton.is_under(other.hip, joint); };
    const bool is_hinge = skeleton[joint].rotation_channels < 3 && joint != limb.toe && joint > character.pelvis &&
                          std::ranges::none_of(character.legs, is_moved) &&
                          std::ranges::none_of(character.arms, is_moved) &&
                          std::ranges::count(character.spine, joint) == 0;
    return skeleton[joint].rotation_channels > 0 &&
           (joint == limb.hip || joint == limb.knee || joint == limb.ankle || is_hinge);
}

/// Adds a leg or an arm, with no sites yet.
LimbChain& add_limb(Parameterization& parameterization, const BodyModel& model, const Clip& clip, const Leg& leg,
                    const Bending& bending) {
    const Skeleton& skeleton = model.skeleton();
    const int first = parameterization.limbs.empty() ? root_parameters : parameterization.size();
    LimbChain limb{links_of(skeleton, clip, parameterization.frames, leg), {}, {first, first}};
    for (Link& link : limb.links) {
        if (may_turn(model, leg, link.joint)) {
            link.dofs = dofs_of(skeleton, clip, link.joint, parameterization.frames);
        }
        if (link.joint == leg.knee && !link.dofs.empty()) {
            limb.mid_joint = {limb.parameters.end, reduce_to_hinge(link, bending.axis), bending.bends};
        }
        const bool is_in_foot = skeleton.is_under(link.joint, leg.ankle);
        const double stiffness = link.joint == leg.knee ? knee_stiffness : is_in_foot ? ankle_stiffness : 1;
        assign_parameters(limb, link, stiffness * (skeleton[link.joint].body ? robot_stiffness : 1));
    }
    return parameterization.limbs.emplace_back(std::move(limb));
}

}  // namespace

Parameterization parameterize_legs(const BodyModel& model, const Clip& clip, FrameRange frames, const Body& body) {
    const std::vector<Vec3> sides = model.knee_sides(clip);
    Parameterization parameterization{frames};
    for (int i = 0; i < count(sides); ++i) {
        const Leg& leg = model.character().legs[i];
        const Bending bending = bending_of_knee(clip.tracks[leg.knee], frames, body.legs[i], sides[i]);
        add_limb(parameterization, model, clip, leg, bending).sites = sites_of_leg(model, clip, frames, leg);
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
        return skeleton[joint].rotation_channels == 0 || moves_any(skeleton, joint, character.legs) ||
               !moves_any(skeleton, joint, character.arms);
    });
    const int bent = std::min(count(spine), max_spine_joints);
    spine = tabulate<int>(bent, [&](int i) { return spine[i * count(spine) / bent]; });

    LimbChain trunk{{}, {{character.pelvis}}, {parameterization.size(), parameterization.size()}, {}, LimbEnd::other};
    for (const int joint : skeleton.with_ancestors({spine.empty() ? character.pelvis : spine.back()})) {
        Link& link = trunk.links.emplace_back(Link{joint});
        if (std::ranges::count(spine, joint) > 0) {
            link.dofs = dofs_of(skeleton, clip, joint, frames);
        }
        assign_parameters(trunk, link, spine_stiffness);
    }
    parameterization.limbs.push_back(trunk);
    for (const Arm& arm : character.arms) {
        LimbChain& limb = add_limb(parameterization, model, clip, arm, bending_of_elbow(model, clip, frames, arm));
        limb.sites = {{arm.knee}, {arm.ankle}};
        limb.end = limb.links.back().dofs.empty() ? LimbEnd::other : LimbEnd::palm;
        for (int i = 0; i < std::min(count(limb.links), count(trunk.links)); ++i) {
            if (limb.links[i].joint == trunk.links[i].joint) {
                limb.links[i] = trunk.links[i];
            }
        }
    }
}

}  // namespace footplant
