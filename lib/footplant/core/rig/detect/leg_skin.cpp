// The skin of the shins and feet, which is what a player sees on the floor.

#include "footplant/core/rig/detect/stages.h"

namespace footplant::rig {
namespace {

/// What a joint is to the legs.
struct LegPart {
    Leg* leg = nullptr;
    int link = no_joint;  ///< The nearest of that leg's hip, knee, ankle and toe that it goes with.
};

/// By joint.
std::vector<LegPart> leg_parts(const Skeleton& skeleton, Rig& rig) {
    std::vector<LegPart> parts(skeleton.size());
    for (Character& character : rig.characters) {
        for (Leg& leg : character.legs) {
            std::ranges::for_each(leg.twist_bones, [&](const TwistBone& one) {
                parts[one.joint] = {&leg, one.leader};
            });
            for (const int joint : {leg.hip, leg.knee, leg.ankle, leg.toe == no_joint ? leg.ankle : leg.toe}) {
                parts[joint] = {&leg, joint};
            }
        }
    }
    for (int joint = 0; joint < skeleton.size(); ++joint) {
        if (parts[joint].leg == nullptr && skeleton[joint].parent != no_joint) {
            parts[joint] = parts[skeleton[joint].parent];
        }
    }
    return parts;
}

/// Gives the weight of a bone that is not animated to the one above it, so that no more joints are loaded than move.
void merge_static_bones(const SkeletonStats& stats, const std::vector<LegPart>& parts, SkinVertex& vertex) {
    for (auto& [joint, weight, offset] : vertex) {
        const int own = joint;
        while (!stats[joint].is_animated() && joint != parts[own].link &&
               stats.skeleton().is_under(joint, parts[own].link)) {
            joint = stats.skeleton()[joint].parent;
        }
        const Vec3 from_joint = stats.world(own, 0).to_world(offset) - stats.at(joint, 0);
        offset = joint == own ? offset : stats.to_local(joint, 0, from_joint);
    }
}

}  // namespace

void find_leg_skin(const SkeletonStats& stats, const SkinReader& read_skin, Rig& rig) {
    const std::vector<LegPart> parts = leg_parts(stats.skeleton(), rig);
    SkinHull hull(tabulate<SkinRole>(count(parts), [&](int joint) {
        const auto [leg, link] = parts[joint];
        return leg == nullptr ? SkinRole::none : link == leg->hip ? SkinRole::blends : SkinRole::carries;
    }));
    try {
        read_skin(hull);
    } catch (const Error& error) {
        rig.reasons.push_back(
            "The joints stand in for the soles, since the mesh cannot be read: " + std::string(error.what()) + ".");
        return;
    }
    for (SkinVertex& vertex : hull.skin()) {
        Leg& leg = *parts[vertex.front().joint].leg;
        merge_static_bones(stats, parts, vertex);
        leg.skin.push_back(std::move(vertex));
    }
    for (Character& character : rig.characters) {
        // A mesh that misses a foot, such as that of a knee pad, says nothing of the floor.
        const bool covers_feet = std::ranges::all_of(character.legs, [&](const Leg& leg) {
            // A leg may end at the tip of its shin.
            const auto is_on_foot = [&](const SkinVertex& vertex) {
                const Vec3 place = stats.world(vertex[0].joint, 0).to_world(vertex[0].offset);
                const auto from = [&](int joint) { return (place - stats.at(joint, 0)).norm(); };
                return parts[vertex[0].joint].link != leg.knee || 3 * from(leg.ankle) < from(leg.knee);
            };
            return std::ranges::any_of(leg.skin, is_on_foot);
        });
        for (Leg& leg : character.legs) {
            leg.skin.resize(covers_feet ? leg.skin.size() : 0);
        }
        if (covers_feet) {
            rig.reasons.push_back("The soles" + (character.name.empty() ? "" : " of '" + character.name + "'") +
                                  " are those of the mesh.");
        }
    }
}

}  // namespace footplant::rig
