// The pelvis and the root of each character, and its name.

#include <map>

#include "footplant/core/rig/detect/stages.h"

namespace footplant::rig {
namespace {

/// A common ancestor of all the hips of one character.
struct Ancestor {
    int joint = no_joint;
    bool is_in_body = false;  ///< It stays near the hips, rather than on the floor or at the origin.
    bool can_move = false;
    double bob = 0;     ///< The range of its own translation along the up axis, as a share of the leg.
    double travel = 0;  ///< The same in any direction.
};

Ancestor measure_ancestor(const SkeletonStats& stats, const Character& character, int joint, const Vec3& up) {
    const std::vector<Leg>& legs = character.legs;
    const auto off_body = [&](int pose) {
        const auto between_hips = [&](std::size_t first, std::size_t second) -> Vec3 {
            return (stats.at(legs[first].hip, pose) + stats.at(legs[second].hip, pose)) / 2;
        };
        const std::size_t last = legs.size() - 1;
        const std::size_t step = std::min<std::size_t>(last, 1);
        // Against its height too, since a bone of the leg may lie above the hip.
        const double height = stats.between(legs[last].ankle, joint, pose).norm();
        return distance_to_segment(stats.at(joint, pose), between_hips(0, step), between_hips(last - step, last)) /
               std::max(character.leg_length, height);
    };
    const std::array<bool, 3>& free = stats.skeleton()[joint].can_translate;
    Ancestor ancestor{.joint = joint,
                      .is_in_body = stats.summarise(off_body).high < body_radius,
                      .can_move = free[0] || free[1] || free[2]};
    // Its translation in the parent's frame, seen as the parent stands in the first pose.
    const int parent = stats.skeleton()[joint].parent;
    const auto shift = [&](int pose) -> Vec3 {
        if (parent == no_joint) {
            return stats.at(joint, pose);
        }
        return stats.world(parent, 0).basis * stats.offset(parent, joint, pose);
    };
    for (int pose = 1; pose < stats.poses() && stats[joint].translates; ++pose) {
        const Vec3 moved = (shift(pose) - shift(0)) / character.leg_length;
        ancestor.bob = std::max(ancestor.bob, std::abs(moved.dot(up)));
        ancestor.travel = std::max(ancestor.travel, moved.norm());
    }
    return ancestor;
}

/// The index in `chain`, which runs upward from the fork of the hips, of the pelvis.
std::size_t choose_pelvis(const SkeletonStats& stats, const std::vector<Ancestor>& chain) {
    // The spine of a 3ds Max Biped shifts a little, but far less than the bone that carries the body.
    constexpr double min_share = 0.6;
    std::vector<std::size_t> in_body;
    for (std::size_t i = 0; i < chain.size() && chain[i].is_in_body; ++i) {
        if (chain[i].can_move) {
            in_body.push_back(i);
        }
    }
    for (const auto motion : {&Ancestor::bob, &Ancestor::travel}) {
        double most = 0;
        for (const std::size_t i : in_body) {
            most = std::max(most, chain[i].*motion);
        }
        for (const std::size_t i : in_body) {
            if (most > negligible && chain[i].*motion >= min_share * most) {
                return i;
            }
        }
    }
    // Nothing in the body moves. Its top is the highest joint that forks, or else the nearest above the hips.
    for (auto i = in_body.rbegin(); i != in_body.rend(); ++i) {
        if (stats[chain[*i].joint].children.size() > 1) {
            return *i;
        }
    }
    const auto movable = std::ranges::find_if(chain, &Ancestor::can_move);
    return movable == chain.end() ? 0 : static_cast<std::size_t>(movable - chain.begin());
}

/// The joint above the pelvis that travels most, or else the nearest that stands outside the body.
int choose_root(const SkeletonStats& stats, const std::vector<Ancestor>& chain, std::size_t pelvis) {
    constexpr double min_travel = 0.05;
    const auto above = chain.begin() + static_cast<std::ptrdiff_t>(pelvis) + 1;
    const auto farthest = std::ranges::max_element(above, chain.end(), {}, &Ancestor::travel);
    if (farthest != chain.end() && farthest->travel > min_travel) {
        return farthest->joint;
    }
    const auto idle = std::find_if(above, chain.end(), [&](const Ancestor& ancestor) {
        return ancestor.can_move && !ancestor.is_in_body && !stats.skeleton()[ancestor.joint].is_prop;
    });
    return idle == chain.end() ? chain[pelvis].joint : idle->joint;
}

/// The namespace of the character's topmost joint, or else that joint's name.
std::string label_of(const Skeleton& skeleton, int top, int pelvis) {
    const std::string& name = skeleton[pelvis].name;
    const std::size_t prefix = name.size() - bare_name(name).size();
    if (prefix > 1) {
        return name.substr(0, prefix - 1);
    }
    return skeleton[top].name.empty() ? "character" : skeleton[top].name;
}

void make_names_unique(std::vector<Character>& characters) {
    std::map<std::string, int> uses;
    for (const Character& character : characters) {
        ++uses[character.name];
    }
    std::map<std::string, int> numbers;
    for (Character& character : characters) {
        const std::string label = character.name;
        if (uses[label] > 1) {
            do {
                character.name = label + "_" + std::to_string(++numbers[label]);
            } while (uses.contains(character.name));
        }
    }
}

}  // namespace

void find_root_joints(const SkeletonStats& stats, Axis up, std::vector<Character>& characters) {
    const Skeleton& skeleton = stats.skeleton();
    std::vector<int> characters_under(skeleton.joints.size());  // By joint.
    for (const Character& character : characters) {
        const int fork = fork_of_hips(skeleton, character.legs, count(character.legs));
        if (fork == no_joint) {
            throw Error("the leg at " + stats.quoted(character.legs.front().hip) +
                        " hangs from no joint that could carry the body; export the skeleton with its pelvis");
        }
        for (int joint = fork; joint != no_joint; joint = skeleton[joint].parent) {
            ++characters_under[joint];
        }
    }
    for (Character& character : characters) {
        std::vector<Ancestor> chain;
        for (int joint = fork_of_hips(skeleton, character.legs, count(character.legs));
             joint != no_joint && (chain.empty() || characters_under[joint] == 1); joint = skeleton[joint].parent) {
            chain.push_back(measure_ancestor(stats, character, joint, direction_of(up)));
        }
        const std::size_t pelvis = choose_pelvis(stats, chain);
        character.pelvis = chain[pelvis].joint;
        character.root = choose_root(stats, chain, pelvis);
        if (characters.size() > 1) {
            character.name = label_of(skeleton, chain.back().joint, character.pelvis);
        }
    }
    make_names_unique(characters);
}

}  // namespace footplant::rig
