#include "footplant/core/rig/find_rig.h"

#include "footplant/core/rig/detect/stages.h"
#include "footplant/core/rig/robot_rig.h"

namespace footplant {
namespace {

using namespace rig;

/// The bodies with the legs that the user or the format names, or else with those that can be found.
std::vector<DetectedBody> bodies_of(const SkeletonStats& stats, const RigOptions& options) {
    const Skeleton& skeleton = stats.skeleton();
    const std::vector<LimbPair> pairs = find_limb_pairs(stats);
    std::vector<DetectedBody> bodies =
        given_bodies(stats, pairs, options.legs.empty() ? skeleton.declared_legs : options.legs);
    for (DetectedBody& body : bodies) {
        body.reasons = {options.legs.empty() ? "The legs are those of a known skeleton." : "The legs are as given."};
    }
    if (bodies.empty()) {
        bodies = find_bodies(stats, pairs, options.up);
    }
    if (bodies.empty()) {
        const auto joints = std::ranges::count(skeleton.joints, false, &Joint::is_end_site);
        throw NothingToClean("no legs found among " + std::to_string(joints) + (joints == 1 ? " joint" : " joints") +
                             "; " + advice_on_legs(stats, pairs));
    }
    return bodies;
}

/// With its legs and its scale.
Character character_of(const SkeletonStats& stats, const std::vector<Limb>& legs, Axis up, const RigOptions& options) {
    Character character;
    for (const Limb& limb : legs) {
        character.legs.push_back(leg_with_foot(stats, limb, legs, up));
        character.leg_length += limb.length() / count(legs);
    }
    character.scale = options.unit.value_or(reference_leg_length / character.leg_length);
    return character;
}

Rig detect_rig(const SkeletonStats& stats, const std::vector<Clip>& samples, const RigOptions& options) {
    std::vector<DetectedBody> bodies = bodies_of(stats, options);
    Rig result;
    choose_up(tabulate<UpEvidences>(count(bodies), [&](int i) { return bodies[i].up; }), options.up, result);
    for (DetectedBody& body : bodies) {
        if (body.legs.empty()) {
            find_all_legs(stats, result.up, body, result.warnings);
        }
        Character& character = result.characters.emplace_back(character_of(stats, body.legs, result.up, options));
        if (options.arms.empty()) {
            std::ranges::transform(find_arms(stats, body), std::back_inserter(character.arms), &Limb::as_arm);
        }
    }
    find_root_joints(stats, result.up, result.characters);
    add_given_arms(stats, options.arms, result.characters);
    find_followers(stats, samples, result.characters);
    for (int i = 0; i < count(bodies); ++i) {
        Character& character = result.characters[i];
        character.spine = options.spine.empty() ? find_spine(stats.skeleton(), character)
                                                : given_spine(stats, options.spine, character);
        if (bodies.size() > 1) {
            result.reasons.push_back("Character " + std::to_string(i + 1) + " of " + std::to_string(bodies.size()) +
                                     " is '" + character.name + "': it has legs and a trunk of its own.");
        }
        std::ranges::copy(bodies[i].reasons, std::back_inserter(result.reasons));
        explain_character(stats, character, options, result.reasons);
    }
    return result;
}

}  // namespace

std::vector<int> rig_sample_frames(int frames) {
    constexpr int max_samples = 32;
    // Frame 0 is often a T-pose that has nothing to do with the take.
    const int first = frames > 2 ? 1 : 0;
    const int samples = std::clamp(frames - first, 0, max_samples);
    std::vector<int> result;
    for (int sample = 0; sample < samples; ++sample) {
        // Even steps could fall on one phase of every stride, so each is shifted by a multiple of the golden ratio.
        const double shift = std::fmod(sample * std::numbers::phi, 1.0);
        const int frame = first + static_cast<int>((sample + shift) * (frames - first) / samples);
        if (result.empty() || frame > result.back()) {
            result.push_back(frame);
        }
    }
    return result;
}

Character resized(Character character, const Skeleton& skeleton, const RigOptions& options) {
    std::vector<WorldTransform> pose;
    forward_kinematics(skeleton, rest_clip(skeleton), 0, skeleton.all_joints(), pose);
    double length = 0;
    for (const Leg& leg : character.legs) {
        const Vec3& knee = pose[leg.knee].position;
        length +=
            ((knee - pose[leg.hip].position).norm() + (pose[leg.ankle].position - knee).norm()) / count(character.legs);
    }
    // A sample of a batch may be nothing but padding.
    character.leg_length = length > negligible * character.leg_length ? length : character.leg_length;
    character.scale = options.unit.value_or(reference_leg_length / character.leg_length);
    return character;
}

Rig find_rig(const Skeleton& skeleton, const std::vector<Clip>& samples, const RigOptions& options,
             const SkinReader& read_skin) {
    if (options.unit && !(std::isfinite(*options.unit) && *options.unit > 0)) {
        throw Error("--unit must be a positive number of metres per file unit, such as 0.01 for centimetres");
    }
    if (skeleton.is_robot()) {
        return find_robot_rig(skeleton, options);
    }
    SkeletonStats stats(skeleton, samples);
    reparent_detached_feet(stats);
    Rig result = detect_rig(stats, samples, options);
    if (read_skin) {
        find_leg_skin(stats, read_skin, result);
    }
    return result;
}

}  // namespace footplant
