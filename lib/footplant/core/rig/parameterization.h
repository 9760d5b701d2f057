#pragma once

// A body as the solver sees it: chains of joints, what may change in them, and the points that can rest.

#include "footplant/core/rig/body_model.h"

namespace footplant {

/// The degrees of freedom by which a joint may turn from the input, in its parent's space: three parameters for a ball
/// joint, and one for a hinge. They are twice the tangent of half the angle, which is close to radians and needs no
/// trigonometry.
struct Dof {
    int parameter = 0;     ///< Its first.
    double stiffness = 1;  ///< The cost of a radian of it, relative to a hip's.
    Path axis;             ///< Of a hinge, per frame. Empty for a ball joint.
    Signal lower;          ///< The range of a hinge's parameter, per frame. Both are empty if it has no limits.
    Signal upper;
    Signal angles;         ///< Those of a robot's hinge in the input, per frame. Otherwise empty.
    double top_speed = 0;  ///< What it may reach, in rad/s,
    double top_jerk = 0;   ///< and in rad/s³.

    [[nodiscard]] bool is_hinge() const { return !axis.empty(); }
    [[nodiscard]] int size() const { return is_hinge() ? 1 : 3; }
};

struct Link {
    int joint = no_joint;
    std::vector<Dof> dofs;  ///< The outermost first.
    /// For a joint that goes with the link before it but is not its child, as a foot that is an IK target: per
    /// frame, its parent in the frame of that link.
    std::vector<WorldTransform> parent_offsets;
};

/// The hinge in the middle of a limb: a knee or an elbow.
struct MidJoint {
    int parameter = 0;
    double sense = 1;  ///< Whether that parameter bends it or straightens it.
    Signal bends;      ///< The input's angle from straight, per frame.
};

/// What the last link of a limb is.
enum class LimbEnd { sole, palm, other };

struct LimbChain {
    std::vector<Link> links;         ///< From a root of the skeleton down to the sole.
    std::vector<ContactSite> sites;  ///< Those with a schedule, and then the corners of its skin.
    FrameRange parameters;  ///< Its own. An arm's links also have the dofs of the spine, which are the trunk's.
    std::optional<MidJoint> mid_joint;
    LimbEnd end = LimbEnd::sole;

    [[nodiscard]] bool owns(const Link& link) const {
        return !link.dofs.empty() && link.dofs.front().parameter >= parameters.start;
    }
};

/// The first parameters are the shift of the whole body, in metres along the axes of Body.
inline constexpr int root_parameters = 3;

/// What may change in some frames of a clip. All that is per frame counts from the first of them.
struct Parameterization {
    FrameRange frames;
    std::vector<LimbChain> limbs;

    [[nodiscard]] int size() const { return limbs.back().parameters.end; }
    [[nodiscard]] FrameRange limb_parameters() const { return {root_parameters, size()}; }

    /// Calls `work(dof)` for each degree of freedom of the limbs.
    template <typename Work>
    void each_dof(Work work) const {
        for (const LimbChain& chain : limbs) {
            for (const Link& link : chain.links) {
                if (chain.owns(link)) {
                    std::ranges::for_each(link.dofs, work);
                }
            }
        }
    }
};

/// The paths of the sites that a leg is given, in their order. A robot's has the knee, and then its sole's points.
inline constexpr std::array leg_sites = {&LegPath::knee, &LegPath::heel, &LegPath::toe, &LegPath::tip};

/// A limb for each leg. `body` is the `frames` of `clip`.
[[nodiscard]] Parameterization parameterize_legs(const BodyModel& model, const Clip& clip, FrameRange frames,
                                                 const Body& body);

/// Adds a limb for the trunk, whose site is the seat, and one for each arm, whose sites are its elbow and its wrist.
void parameterize_trunk(Parameterization& parameterization, const BodyModel& model, const Clip& clip);

}  // namespace footplant
