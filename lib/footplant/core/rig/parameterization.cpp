#include "footplant/core/rig/parameterization.h"

#include "footplant/core/motion/knee.h"
#include "footplant/core/rig/corners.h"

namespace footplant {
namespace {

// A knee and an ankle move less of the leg than the hip does, so their turns count for these shares of its turn.
constexpr double ankle_resistance = 0.75;
constexpr double knee_resistance = 0.65;

/// A hinge for each channel that the limits of a joint leave free.
std::vector<Freedom> channel_hinges(const RotationLimits& limits, const Track& track, FrameRange frames) {
    Path angles =
        tabulate<Vec3>(frames.size(), [&](int i) { return limits.angles_of(track.rotation[frames.start + i]); });
    std::vector<Freedom> hinges;
    for (const int channel : axes_of(limits.order)) {
        Freedom hinge;
        for (Vec3& outer : angles) {
            hinge.least.push_back(radians(limits.low[channel] - outer[channel]));
            hinge.most.push_back(radians(limits.high[channel] - outer[channel]));
            outer[channel] = 0;
            hinge.axis.emplace_back(limits.pre * from_euler(outer, limits.order) * Vec3::Unit(channel));
        }
        if (limits.low[channel] < limits.high[channel]) {
            hinges.insert(hinges.begin(), std::move(hinge));
        }
    }
    return hinges;
}

class LegParameterizer {
public:
    LegParameterizer(const BodyModel& model, const Clip& clip, FrameRange frames, const Leg& leg)
        : model_(model),
          skeleton_(model.skeleton()),
          character_(model.character()),
          clip_(clip),
          frames_(frames),
          leg_(leg) {}

    /// `side` is the axis of the knee in its own frame.
    [[nodiscard]] LimbChain limb(const LegPath& path, const Vec3& side, int parameter) const {
        LimbChain limb{links(), sites(), {parameter, parameter}};
        for (Link& link : limb.links) {
            if (!turns(link.joint)) {
                continue;
            }
            const std::optional<RotationLimits>& limits = skeleton_[link.joint].limits;
            link.freedoms =
                limits ? channel_hinges(*limits, clip_.tracks[link.joint], frames_) : std::vector<Freedom>(1);
            if (link.joint == leg_.knee && !link.freedoms.empty()) {
                limb.fold = {limb.parameters.end, keep_to_hinge(link, side), bends_of(path)};
            }
            for (Freedom& freedom : link.freedoms) {
                freedom.parameter = limb.parameters.end;
                freedom.resistance = link.joint == leg_.knee                      ? knee_resistance
                                     : skeleton_.is_under(link.joint, leg_.ankle) ? ankle_resistance
                                                                                  : 1;
                limb.parameters.end += freedom.size();
            }
        }
        return limb;
    }

private:
    [[nodiscard]] std::vector<ContactSite> sites() const {
        const ContactSite toe =
            leg_.toe != no_joint ? ContactSite{leg_.toe} : ContactSite{leg_.ankle, leg_.toe_stand_in};
        const ContactSite tip = leg_.toe != no_joint && leg_.toe_tip ? ContactSite{leg_.toe, *leg_.toe_tip} : toe;
        std::vector<ContactSite> sites = {{leg_.knee}, {leg_.ankle}, toe, tip};
        std::ranges::move(corners_of(model_, clip_, frames_, leg_), std::back_inserter(sites));
        return sites;
    }

    [[nodiscard]] std::vector<Link> links() const {
        const bool is_detached = !skeleton_.is_under(leg_.ankle, leg_.knee);
        std::vector<Link> links;
        for (const int joint : skeleton_.with_ancestors({is_detached ? leg_.knee : skeleton_[leg_.ankle].parent})) {
            links.push_back({joint});
        }
        for (const int joint : skeleton_.with_ancestors({leg_.ankle, leg_.toe})) {
            if (skeleton_.is_under(joint, leg_.ankle)) {
                links.push_back(
                    {joint, {}, is_detached && joint == leg_.ankle ? bridge() : std::vector<WorldTransform>()});
            }
        }
        return links;
    }

    [[nodiscard]] std::vector<WorldTransform> bridge() const {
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
                              joint > character_.pelvis && std::ranges::none_of(character_.legs, is_moved);
        return skeleton_[joint].rotation_channels > 0 && (is_named || is_hinge);
    }

    /// Leaves a knee one hinge: about `side`, or else its channel that is nearest to that. Returns its sense.
    [[nodiscard]] double keep_to_hinge(Link& knee, const Vec3& side) const {
        Path axis = tabulate<Vec3>(frames_.size(), [&](int i) {
            return axis_through(WorldTransform{}.child(clip_.tracks[knee.joint][frames_.start + i]).basis, side);
        });
        if (!knee.freedoms.front().is_hinge()) {
            knee.freedoms.front().axis = std::move(axis);
            return 1;
        }
        const auto along = [&](const Freedom& hinge) { return std::abs(hinge.axis.front().dot(axis.front())); };
        knee.freedoms = {std::ranges::max(knee.freedoms, {}, along)};
        return knee.freedoms.front().axis.front().dot(axis.front()) < 0 ? -1 : 1;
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
        parameterization.limbs.push_back(
            LegParameterizer(model, clip, frames, model.character().legs[leg])
                .limb(body.legs[leg], sides[leg], leg == 0 ? root_parameters : parameterization.size()));
    }
    return parameterization;
}

}  // namespace footplant
