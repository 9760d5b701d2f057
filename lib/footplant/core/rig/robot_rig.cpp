#include "footplant/core/rig/robot_rig.h"

#include <set>

#include "footplant/core/motion/kinematics.h"
#include "footplant/core/rig/find_rig.h"

namespace footplant {
namespace {

/// Within this share of the root's height over the lowest point, a shape may be a foot's.
constexpr double foot_band = 0.12;
/// In metres over the lowest point of a foot, within which its shapes are the sole.
constexpr double sole_band = 0.008;
/// In metres. A sole that is shorter or narrower has no tilt that way.
constexpr double min_sole_extent = 0.01;

/// Of a sole's points at zero angles, those that are the lowest at some tilt. The others would only cost time.
std::vector<int> outline_of(const std::vector<Ball>& balls) {
    constexpr int directions = 48;
    std::set<int> outline;
    for (const double tilt : {0.02, 0.3, 1.3}) {
        for (int i = 0; i < directions; ++i) {
            const double turn = 2 * pi * (i + 0.5) / directions;
            const Vec3 up(std::sin(tilt) * std::cos(turn), std::sin(tilt) * std::sin(turn), std::cos(tilt));
            const auto bottom = [&](const Ball& ball) { return up.dot(ball.centre) - ball.radius; };
            outline.insert(static_cast<int>(std::ranges::min_element(balls, {}, bottom) - balls.begin()));
        }
    }
    return {outline.begin(), outline.end()};
}

class RobotLegFinder {
public:
    explicit RobotLegFinder(const Skeleton& skeleton) : skeleton_(skeleton), bottoms_(skeleton.size(), INFINITY) {
        forward_kinematics(skeleton, rest_clip(skeleton), 0, skeleton.all_joints(), pose_);
        double lowest = pose_.front().position.z();
        for (int joint = 0; joint < skeleton.size(); ++joint) {
            if (skeleton[joint].body) {
                joints_.push_back(joint);
                for (const Ball& ball : body(joint).shapes) {
                    bottoms_[joint] = std::min(bottoms_[joint], bottom_of(joint, ball));
                }
                lowest = std::min({lowest, bottoms_[joint], pose_[joint].position.z()});
            }
        }
        foot_height_ = std::lerp(lowest, pose_.front().position.z(), foot_band);
    }

    /// In the order of the model, with no names.
    [[nodiscard]] std::vector<Leg> legs() const {
        const std::vector<int> feet = find_feet();
        std::vector<int> feet_under(skeleton_.size());
        for (const int foot : feet) {
            std::ranges::for_each(skeleton_.with_ancestors({foot}), [&](int joint) { ++feet_under[joint]; });
        }
        std::vector<std::vector<int>> chains;
        for (const int foot : feet) {
            std::vector<int>& chain = chains.emplace_back(skeleton_.with_ancestors({foot}));
            std::erase_if(chain, [&](int joint) { return joint == 0 || feet_under[joint] > 1; });
        }
        refuse_unsupported(chains, feet_under);
        refuse_mesh_soles(chains, feet_under);
        if (feet.size() < 2) {
            throw Error(
                "no legs found: fewer than two links have collision shapes at its bottom at zero angles; name each "
                "foot with --sole LINK=X0,X1,Y0,Y1,Z");
        }
        return tabulate<Leg>(count(chains), [&](int i) { return leg_of(chains[i]); });
    }

    [[nodiscard]] Vec3 place_of(const Leg& leg) const { return pose_[leg.ankle].position; }

private:
    [[nodiscard]] const RigidBody& body(int joint) const { return *skeleton_[joint].body; }
    [[nodiscard]] std::string quoted_link(int joint) const { return '\'' + body(joint).link + '\''; }
    [[nodiscard]] double bottom_of(int joint, const Ball& ball) const {
        return pose_[joint].to_world(ball.centre).z() - ball.radius;
    }
    [[nodiscard]] Vec3 axis_of(int joint) const {
        return pose_[joint].basis * skeleton_[joint].hinge().value_or(Vec3::Zero());
    }

    /// The last joint of each sole.
    [[nodiscard]] std::vector<int> find_feet() const {
        // By joint: the lowest shape from the root down to it, and whether a sole was given on the way.
        Signal lowest = bottoms_;
        Flags is_given(skeleton_.size());
        std::vector<int> feet;
        for (const int joint : joints_) {
            const int parent = std::max(skeleton_[joint].parent, 0);
            lowest[joint] = std::min(lowest[joint], lowest[parent]);
            is_given[joint] = body(joint).is_sole ? 1 : is_given[parent];
            const bool is_low = bottoms_[joint] < std::min(foot_height_, lowest[joint] + sole_band);
            if (joint > 0 && (body(joint).is_sole || (is_low && is_given[joint] == 0))) {
                feet.push_back(joint);
            }
        }
        Flags is_above_foot(skeleton_.size());
        for (int joint = skeleton_.size() - 1; joint > 0; --joint) {
            if (is_above_foot[joint] != 0 || std::ranges::binary_search(feet, joint)) {
                is_above_foot[skeleton_[joint].parent] = 1;
            }
        }
        std::erase_if(feet, [&](int foot) { return is_above_foot[foot] != 0; });
        return feet;
    }

    void refuse_unsupported(const std::vector<std::vector<int>>& chains, const std::vector<int>& feet_under) const {
        for (const int joint : joints_) {
            const auto holds = [&](const std::vector<int>& chain) {
                return !chain.empty() && skeleton_.is_under(joint, chain.front());
            };
            if (!body(joint).unsupported.empty() && joint > 0 &&
                (feet_under[joint] > 0 || std::ranges::any_of(chains, holds))) {
                throw Error("joint '" + skeleton_[joint].name + "' of a leg " + body(joint).unsupported +
                            ", which is not supported; give a model whose legs are open chains of hinges");
            }
        }
    }

    /// A link that is as low as a foot has a mesh, and no shape that could be its sole.
    void refuse_mesh_soles(const std::vector<std::vector<int>>& chains, const std::vector<int>& feet_under) const {
        std::string links;
        for (const int joint : joints_) {
            const auto is_given = [&](const std::vector<int>& chain) {
                return !chain.empty() && body(chain.back()).is_sole && skeleton_.is_under(joint, chain.front());
            };
            const RigidBody& own = body(joint);
            const double height = std::min(pose_[joint].position.z(), pose_[joint].to_world(own.mass_centre).z());
            const bool is_last = joint + 1 < skeleton_.size() && skeleton_[joint + 1].is_end_site;
            const bool lacks_sole = feet_under[joint] == 0 || bottoms_[joint] > height + sole_band;
            if (own.has_mesh && is_last && lacks_sole && height < foot_height_ &&
                std::ranges::none_of(chains, is_given)) {
                links += (links.empty() ? "" : ", ") + quoted_link(joint);
            }
        }
        if (!links.empty()) {
            throw Error(
                "the sole of " + links +
                " is only a mesh; give each as a rectangle in its link's frame, with --sole LINK=X0,X1,Y0,Y1,Z");
        }
    }

    /// The hinge that folds the leg most evenly.
    [[nodiscard]] int knee_of(const std::vector<int>& chain, const Vec3& end) const {
        const Vec3& top = pose_[chain.front()].position;
        return *std::ranges::max_element(chain.begin() + 1, chain.end(), {}, [&](int joint) {
            const Vec3& place = pose_[joint].position;
            return std::min(axis_of(joint).cross(place - top).norm(), axis_of(joint).cross(place - end).norm());
        });
    }

    /// With its radii in the model's units.
    [[nodiscard]] std::vector<ContactSite> sole_points(const std::vector<int>& chain) const {
        const std::vector<int> joints = body(chain.back()).is_sole ? std::vector{chain.back()} : chain;
        const double lowest = bottoms_[std::ranges::min(joints, {}, [&](int joint) { return bottoms_[joint]; })];
        std::vector<ContactSite> points;
        std::vector<Ball> placed;
        for (const int joint : joints) {
            for (const Ball& ball : body(joint).shapes) {
                if (body(joint).is_sole || bottom_of(joint, ball) < lowest + sole_band) {
                    points.push_back({joint, ball.centre, ball.radius});
                    placed.push_back({pose_[joint].to_world(ball.centre), ball.radius});
                }
            }
        }
        const std::vector<int> outline = outline_of(placed);
        return tabulate<ContactSite>(count(outline), [&](int i) { return points[outline[i]]; });
    }

    [[nodiscard]] Leg leg_of(const std::vector<int>& chain) const {
        if (chain.size() < 2) {
            throw Error("link " + quoted_link(chain.front()) +
                        " is among the lowest at zero angles, but has only one hinge of its own, and so is no leg; "
                        "name each foot with --sole LINK=X0,X1,Y0,Y1,Z");
        }
        Leg leg{.hip = chain.front(), .sole = {sole_points(chain)}, .hinges = chain};
        Eigen::AlignedBox3d box;
        for (const ContactSite& point : leg.sole.points) {
            box.extend(pose_[point.joint].to_world(point.offset) - point.radius * Vec3::UnitZ());
        }
        leg.knee = knee_of(chain, box.center());
        leg.ankle = chain.back() + (leg.knee == chain.back() ? 1 : 0);
        const WorldTransform to_ankle = pose_[leg.ankle].inverse();
        if (leg.ankle == chain.back()) {
            leg.virtual_toe = to_ankle.to_world({box.max().x(), box.center().y(), box.min().z()});
        }
        const auto can_tilt = [&](int along) {
            constexpr double aligned = 0.7;
            return box.sizes()[along] > min_sole_extent && std::ranges::any_of(chain, [&](int joint) {
                       return joint > leg.knee && std::abs(axis_of(joint)[1 - along]) > aligned;
                   });
        };
        leg.sole = {leg.sole.points, to_ankle.basis.col(0), to_ankle.basis.col(1), can_tilt(0), can_tilt(1)};
        return leg;
    }

    const Skeleton& skeleton_;
    std::vector<int> joints_;  ///< All but the end sites.
    std::vector<WorldTransform> pose_;
    Signal bottoms_;  ///< By joint, the height of its lowest shape.
    double foot_height_ = 0;
};

/// Orders them left before right and front before hind. A robot faces X.
void name_robot_legs(std::vector<Leg>& legs, const RobotLegFinder& finder) {
    std::ranges::stable_sort(legs, std::greater(), [&](const Leg& leg) { return finder.place_of(leg).x(); });
    for (int i = 0; i < count(legs); ++i) {
        if (legs.size() % 2 == 0 && i % 2 == 0 && finder.place_of(legs[i]).y() < finder.place_of(legs[i + 1]).y()) {
            std::swap(legs[i], legs[i + 1]);
        }
        legs[i].name = limb_name(i, count(legs));
    }
}

}  // namespace

Rig find_robot_rig(const Skeleton& skeleton, const RigOptions& options) {
    if (!options.legs.empty() || !options.arms.empty() || !options.spine.empty() ||
        options.up.value_or(Axis::plus_z) != Axis::plus_z) {
        throw Error(
            "a robot has Z up and the limbs of its model, so --up, --leg, --arm and --spine do not apply; drop them, "
            "or name its feet with --sole");
    }
    const RobotLegFinder finder(skeleton);
    Character character{.pelvis = 0, .root = 0, .legs = finder.legs()};
    name_robot_legs(character.legs, finder);
    character = resized(std::move(character), skeleton, options);
    if (!(character.leg_length > min_sole_extent)) {
        throw Error("its legs have no length; check that the model is in metres");
    }
    Rig rig{.up = Axis::plus_z, .reasons = {"It is a robot, with Z up and its floor at zero."}};
    for (Leg& leg : character.legs) {
        std::ranges::for_each(leg.sole.points, [&](ContactSite& point) { point.radius *= character.scale; });
        const RigidBody& foot = *skeleton[leg.hinges.back()].body;
        const int points = count(leg.sole.points);
        rig.reasons.push_back("The " + leg.name + " leg has " + std::to_string(leg.hinges.size()) + " hinges from '" +
                              skeleton[leg.hip].name + "', and its knee at '" + skeleton[leg.knee].name +
                              "'. Its sole is " + std::to_string(points) + (points == 1 ? " point" : " points") +
                              " of '" + foot.link +
                              (foot.is_sole ? "', as given." : "', from the lowest collision shapes."));
    }
    rig.characters.push_back(std::move(character));
    return rig;
}

}  // namespace footplant
