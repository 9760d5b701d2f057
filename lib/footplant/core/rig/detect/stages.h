#pragma once

// The stages of `find_rig`, in their order. Above each group is the file that has it.

#include "footplant/core/rig/detect/up_axis.h"
#include "footplant/core/rig/find_rig.h"

namespace footplant::rig {

/// The limbs on one trunk. It becomes a Character.
struct DetectedBody {
    std::vector<LimbPair> pairs;
    LimbPair main_legs;  ///< The one of `pairs` that is most surely legs.
    UpEvidences up;
    std::vector<Limb> legs;  ///< All of them, named, in the order of Character::legs.
    std::vector<std::string> reasons;
};

// detached_feet.cpp
/// Finds the feet that are IK targets under the root, as Blender exports them, and reparents each to the shin that
/// reaches for it. The later stages then see ordinary legs.
void reparent_detached_feet(SkeletonStats& stats);

// mirror_matching.cpp
/// The mirrored limbs of a skeleton, best first. No two share a bone.
[[nodiscard]] std::vector<LimbPair> find_limb_pairs(const SkeletonStats& stats);

// main_legs.cpp
/// The bodies that have legs, in the order of the skeleton, with `legs` still empty. `up` is the user's, if any.
[[nodiscard]] std::vector<DetectedBody> find_bodies(const SkeletonStats& stats, const std::vector<LimbPair>& pairs,
                                                    std::optional<Axis> up);

// given_limbs.cpp: what the user named. These throw Error if a name fits no joint, or the joints make no limb.
/// Joint names that several characters share give each of them that leg.
[[nodiscard]] std::vector<DetectedBody> given_bodies(const SkeletonStats& stats, const std::vector<LimbPair>& pairs,
                                                     const std::vector<LegOverride>& given);
/// Gives each arm to the character whose pelvis it is under.
void add_given_arms(const SkeletonStats& stats, const std::vector<LegOverride>& given,
                    std::vector<Character>& characters);
[[nodiscard]] std::vector<int> given_spine(const SkeletonStats& stats, const std::vector<std::string>& given,
                                           const Character& character);

// other_limbs.cpp
/// Fills `body.legs` with its main legs and each other pair that it walks on. A person on all fours still has one pair.
void find_all_legs(const SkeletonStats& stats, Axis up, DetectedBody& body, std::vector<Warning>& warnings);
/// The pair that is most like arms, of those that share no joint with the legs.
[[nodiscard]] std::vector<Limb> find_arms(const SkeletonStats& stats, const DetectedBody& body);
/// For a character that has its pelvis, legs and arms.
[[nodiscard]] std::vector<int> find_spine(const Skeleton& skeleton, const Character& character);

// sides.cpp: these order limbs left before right and front before hind, and name them.
[[nodiscard]] std::vector<Limb> name_legs(const SkeletonStats& stats, std::vector<LimbPair> pairs, Axis up);
/// The first of `legs` is a left one.
[[nodiscard]] std::vector<Limb> name_arms(const SkeletonStats& stats, const LimbPair& pair,
                                          const std::vector<Limb>& legs);

// feet.cpp
/// `limb`, which is one of `legs`, with the points of its foot.
[[nodiscard]] Leg leg_with_foot(const SkeletonStats& stats, Limb limb, const std::vector<Limb>& legs, Axis up);

// root_joints.cpp
/// Fills the pelvis, the root and the name of characters that have their legs and leg length.
/// Throws Error if the legs of one have no common ancestor.
void find_root_joints(const SkeletonStats& stats, Axis up, std::vector<Character>& characters);

// followers.cpp
/// Fills Leg::twist_bones and Leg::markers for every leg and arm.
void find_followers(const SkeletonStats& stats, const std::vector<Clip>& samples, std::vector<Character>& characters);

// reasons.cpp
/// As in "The limbs at 'a' and 'b'".
[[nodiscard]] std::string describe(const SkeletonStats& stats, const LimbPair& pair);
/// Adds a sentence for each choice: the joints of the legs, the pelvis, the root, the arms, the spine and the scale.
void explain_character(const SkeletonStats& stats, const Character& character, const RigOptions& options,
                       std::vector<std::string>& reasons);

// leg_skin.cpp
/// Fills Leg::skin for every leg of `rig`, and says so among its reasons.
void find_leg_skin(const SkeletonStats& stats, const SkinReader& read_skin, Rig& rig);

// advice.cpp
/// For a skeleton in which no legs were found: its likeliest limbs, as flags that can be pasted into a shell.
[[nodiscard]] std::string advice_on_legs(const SkeletonStats& stats, const std::vector<LimbPair>& pairs);

}  // namespace footplant::rig
