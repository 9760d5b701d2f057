#include "footplant/core/rig/soles.h"

#include <algorithm>
#include <utility>

#include "footplant/core/motion/signal.h"
#include "footplant/error.h"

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

/// Gives the share of a bone that is not animated to the one above it, so that no more joints are loaded than move.
void fold_still_bones(const Survey& survey, const std::vector<LegPart>& parts, SkinVertex& vertex) {
    for (auto& [joint, weight, offset] : vertex) {
        const int own = joint;
        const auto is_still = [&] { return survey[joint].turn < least_turn && !survey[joint].slides; };
        while (is_still() && joint != parts[own].link && survey.skeleton().is_under(joint, parts[own].link)) {
            joint = survey.skeleton()[joint].parent;
        }
        const Vec3 arm = survey.placement(own, 0).to_world(offset) - survey.at(joint, 0);
        offset = joint == own ? offset : survey.in_frame_of(joint, 0, arm);
    }
}

}  // namespace

void find_soles(const Survey& survey, const SkinReader& read_skin, Rig& rig) {
    const std::vector<LegPart> parts = leg_parts(survey.skeleton(), rig);
    SkinSieve sieve(tabulate<SkinRole>(count(parts), [&](int joint) {
        const auto [leg, link] = parts[joint];
        return leg == nullptr ? SkinRole::none : link == leg->hip ? SkinRole::blends : SkinRole::carries;
    }));
    try {
        read_skin(sieve);
    } catch (const Error& error) {
        rig.reasons.push_back(
            "The joints stand in for the soles, since the mesh cannot be read: " + std::string(error.what()) + ".");
        return;
    }
    for (SkinVertex& vertex : sieve.skin()) {
        Leg& leg = *parts[vertex.front().joint].leg;
        fold_still_bones(survey, parts, vertex);
        leg.skin.push_back(std::move(vertex));
    }
    for (Character& character : rig.characters) {
        // A mesh that misses a foot, such as that of a knee pad, says nothing of the floor.
        const bool is_shod = std::ranges::all_of(character.legs, [&](const Leg& leg) {
            // A leg may end at the tip of its shin.
            const auto is_on_foot = [&](const SkinVertex& vertex) {
                const Vec3 place = survey.placement(vertex[0].joint, 0).to_world(vertex[0].offset);
                const auto from = [&](int joint) { return (place - survey.at(joint, 0)).norm(); };
                return parts[vertex[0].joint].link != leg.knee || 3 * from(leg.ankle) < from(leg.knee);
            };
            return std::ranges::any_of(leg.skin, is_on_foot);
        });
        for (Leg& leg : character.legs) {
            leg.skin.resize(is_shod ? leg.skin.size() : 0);
        }
        if (is_shod) {
            rig.reasons.push_back("The soles" + (character.name.empty() ? "" : " of '" + character.name + "'") +
                                  " are those of the mesh.");
        }
    }
}

}  // namespace footplant::rig
