#include "footplant/core/rig/find_rig.h"

#include <cmath>
#include <numbers>

#include "footplant/core/motion/signal.h"
#include "footplant/core/rig/bodies.h"
#include "footplant/core/rig/candidates.h"
#include "footplant/core/rig/detached_feet.h"
#include "footplant/core/rig/feet.h"
#include "footplant/core/rig/given_legs.h"
#include "footplant/core/rig/other_limbs.h"
#include "footplant/core/rig/reasons.h"
#include "footplant/core/rig/robot_rig.h"
#include "footplant/core/rig/root_joints.h"
#include "footplant/core/rig/soles.h"
#include "footplant/core/rig/twist_bones.h"

namespace footplant {
namespace {

using namespace rig;

/// The body around legs that the user named.
Trunk body_around(const Survey& survey, const NamedLegs& legs, const std::vector<LimbPair>& pairs) {
    Trunk body{.legs = as_pair(survey, legs.limbs)};
    body.pairs = {body.legs};
    std::ranges::copy_if(pairs, std::back_inserter(body.pairs),
                         [&](const LimbPair& pair) { return share_a_trunk(survey, body.legs, pair); });
    body.up = weigh_axes(survey, body.legs, Underside(survey, body.pairs));
    return body;
}

/// Sets the axis that the bodies speak for most.
void choose_up(const std::vector<Trunk>& bodies, Rig& result) {
    constexpr double clear_lead = 0.5;
    const auto weight = [&](const UpEvidence& evidence) {
        double sum = 0;
        for (const Trunk& body : bodies) {
            sum += body.up.at(static_cast<std::size_t>(evidence.axis)).weight();
        }
        return sum / static_cast<double>(bodies.size());
    };
    UpEvidences ranked = bodies.front().up;
    std::ranges::stable_sort(ranked, std::greater(), weight);
    result.up = ranked[0].axis;
    result.reasons.push_back(explain_up(ranked[0]));
    if (weight(ranked[0]) - weight(ranked[1]) < clear_lead) {
        result.warnings.push_back({.code = "up_axis_unsure",
                                   .message = "up is taken to be " + std::string(name_of(ranked[0].axis)) + ", but " +
                                              std::string(name_of(ranked[1].axis)) +
                                              " fits nearly as well; if that is wrong, give --up"});
    }
}

NamedLegs legs_of(const Survey& survey, const Trunk& body, Axis up, std::vector<std::string>& reasons) {
    const std::vector<LimbPair> pairs = walking_pairs(survey, body, up);
    const auto hips_of = [&](const LimbPair& pair) {
        const auto [first, second] = std::minmax(pair.limbs[0].hip, pair.limbs[1].hip);
        return "The limbs at " + survey.quoted(first) + " and " + survey.quoted(second);
    };
    reasons.push_back(hips_of(body.legs) + " are legs: they " + listed(body.signs) + ".");
    for (std::size_t i = 1; i < pairs.size(); ++i) {
        reasons.push_back(hips_of(pairs[i]) + " are legs too: the body is built to stand on them as well.");
    }
    NamedLegs legs = name_legs(survey, pairs, up, reasons);
    for (std::size_t left = 0; left < legs.limbs.size(); left += 2) {
        const Limb lower_left = lowest_two_bones(survey, legs.limbs[left]);
        const Limb lower_right = lowest_two_bones(survey, legs.limbs[left + 1]);
        if (lower_left.hip != legs.limbs[left].hip && lower_right.hip != legs.limbs[left + 1].hip) {
            reasons.push_back("The " + legs.names[left] + " and " + legs.names[left + 1] +
                              " legs have three long bones, of which the lower two are bent.");
            legs.limbs[left] = lower_left;
            legs.limbs[left + 1] = lower_right;
        }
    }
    return legs;
}

/// A character as it is being put together.
struct Draft {
    NamedLegs legs;
    std::vector<bool> stand_in_from_end;  ///< By leg.
    std::vector<std::string> reasons;
};

/// An ankle that is built of several hinges turns the foot with the last of them.
Limb with_last_hinge(const Survey& survey, Limb limb) {
    constexpr double within_ankle = 0.08;
    while (survey.skeleton()[limb.ankle].limits && survey[limb.ankle].children.size() == 1) {
        const int next = survey[limb.ankle].children.front();
        if (!survey.skeleton()[next].limits || next == limb.foot.toe ||
            survey[next].length > within_ankle * limb.length()) {
            break;
        }
        limb.ankle = next;
    }
    return limb;
}

Character make_character(const Survey& survey, Draft& draft, Axis up, std::optional<double> unit) {
    const std::vector<Limb>& limbs = draft.legs.limbs;
    Character character;
    for (std::size_t i = 0; i < limbs.size(); ++i) {
        const Limb limb = with_last_hinge(survey, limbs[i]);
        // A leg that ends in a bare point stands on that.
        const bool has_foot = survey.skeleton()[limb.ankle].rotation_channels > 0 || limb.foot.tip != no_joint;
        const StandIn stand_in =
            limb.foot.toe == no_joint && has_foot ? find_stand_in(survey, limb, limbs, up) : StandIn{};
        character.legs.push_back({.name = draft.legs.names[i],
                                  .hip = limb.hip,
                                  .knee = limb.knee,
                                  .ankle = limb.ankle,
                                  .toe = limb.foot.toe,
                                  .virtual_toe = stand_in.offset,
                                  .foot_end = find_foot_end(survey, limb, stand_in),
                                  .toe_tip = find_toe_tip(survey, limb)});
        draft.stand_in_from_end.push_back(stand_in.from_end);
        character.leg_length += limb.length() / static_cast<double>(limbs.size());
    }
    character.scale = unit.value_or(reference_leg_length / character.leg_length);
    return character;
}

/// Adds the arms unless they were given, the spine, and the twist bones. `character` has its pelvis.
void complete_trunk(const Survey& survey, const Trunk& body, const Draft& draft, const RigOptions& options,
                    Character& character) {
    if (options.arms.empty()) {
        character.arms = find_arms(survey, body, draft.legs.limbs);
    }
    character.spine = options.spine.empty() ? find_spine(survey.skeleton(), character)
                                            : resolve_given_spine(survey, options.spine, character);
    for (std::vector<Leg>* limbs : {&character.legs, &character.arms}) {
        for (Leg& limb : *limbs) {
            limb.twist_bones = find_twist_bones(survey, limb, character.pelvis);
        }
    }
}

/// Warns if another chain moves with a leg: the skin may follow that one.
void warn_of_twins(const Survey& survey, const Trunk& body, const NamedLegs& legs, std::vector<Warning>& warnings) {
    constexpr double same_place = 0.03;
    for (std::size_t i = 0; i < legs.limbs.size(); ++i) {
        const Limb& leg = legs.limbs[i];
        for (const LimbPair& pair : body.pairs) {
            const auto* twin = std::ranges::find_if(pair.limbs, [&](const Limb& other) {
                return other.knee != leg.knee && are_twins(survey, leg, other) &&
                       survey.distance(leg.ankle, other.ankle).median < same_place * leg.length();
            });
            if (twin != pair.limbs.end() && !is_named(survey, leg, Word::deform)) {
                warnings.push_back({.code = "twin_leg",
                                    .message = "the chain at " + survey.quoted(twin->hip) + " moves with the leg at " +
                                               survey.quoted(leg.hip) +
                                               " and is left as it is; if the skin follows it, name it with --leg",
                                    .foot = legs.names[i]});
                break;
            }
        }
    }
}

void explain(const Survey& survey, const std::vector<Draft>& drafts, const RigOptions& options, Rig& result) {
    std::vector<std::string>& reasons = result.reasons;
    for (std::size_t index = 0; index < drafts.size(); ++index) {
        const Character& character = result.characters[index];
        if (drafts.size() > 1) {
            reasons.push_back("Character " + std::to_string(index + 1) + " of " + std::to_string(drafts.size()) +
                              " is '" + character.name + "': it has legs and a trunk of its own.");
        }
        reasons.insert(reasons.end(), drafts[index].reasons.begin(), drafts[index].reasons.end());
        for (std::size_t leg = 0; leg < character.legs.size(); ++leg) {
            explain_leg(survey, character.legs[leg], drafts[index].stand_in_from_end[leg], reasons);
        }
        explain_body(survey, character, options, reasons);
    }
}

}  // namespace

std::vector<int> rig_sample_frames(int frames) {
    constexpr int most_samples = 32;
    // Frame 0 is often a T-pose that has nothing to do with the take.
    const int first = frames > 2 ? 1 : 0;
    const int count = std::clamp(frames - first, 0, most_samples);
    std::vector<int> result;
    for (int sample = 0; sample < count; ++sample) {
        // Even steps could fall on one phase of every stride, so each is shifted by a multiple of the golden ratio.
        const double shift = std::fmod(sample * std::numbers::phi, 1.0);
        const int frame = first + static_cast<int>((sample + shift) * (frames - first) / count);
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
    // A sample may be nothing but padding.
    character.leg_length = length > 1e-3 * character.leg_length ? length : character.leg_length;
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
    Survey survey(skeleton, samples);
    adopt_detached_feet(survey);
    const std::vector<LimbPair> pairs = find_limb_pairs(survey);

    std::vector<Trunk> bodies;
    std::vector<Draft> drafts;
    const std::vector<LegOverride>& given = options.legs.empty() ? skeleton.declared_legs : options.legs;
    for (const NamedLegs& legs : resolve_given_legs(survey, given)) {
        bodies.push_back(body_around(survey, legs, pairs));
        drafts.push_back(
            {.legs = legs,
             .reasons = {options.legs.empty() ? "The legs are those of a known skeleton." : "The legs are as given."}});
    }
    if (given.empty()) {
        bodies = find_bodies(survey, pairs, options.up);
        drafts.resize(bodies.size());
    }
    if (bodies.empty()) {
        const auto joints = std::ranges::count(skeleton.joints, false, &Joint::is_end_site);
        throw NothingToClean("no legs found among " + std::to_string(joints) + (joints == 1 ? " joint" : " joints") +
                             "; " + advice_on_legs(survey, pairs));
    }

    Rig result;
    if (options.up) {
        result.up = *options.up;
        result.reasons.push_back("Up is " + std::string(name_of(result.up)) + ", as given.");
    } else {
        choose_up(bodies, result);
    }
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        if (given.empty()) {
            drafts[i].legs = legs_of(survey, bodies[i], result.up, drafts[i].reasons);
            warn_of_twins(survey, bodies[i], drafts[i].legs, result.warnings);
        }
        result.characters.push_back(make_character(survey, drafts[i], result.up, options.unit));
    }
    find_root_joints(survey, result.up, result.characters);
    add_given_arms(survey, options.arms, result.characters);
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        complete_trunk(survey, bodies[i], drafts[i], options, result.characters[i]);
    }
    find_markers(survey, samples, result.characters);
    explain(survey, drafts, options, result);
    if (read_skin) {
        find_soles(survey, read_skin, result);
    }
    return result;
}

}  // namespace footplant
