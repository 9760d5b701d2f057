// Whatever is done to a skeleton, what comes back is a sound rig or a clear refusal.

#include <random>
#include <set>

#include "footplant/core/rig/find_rig.h"
#include "support/catch.h"
#include "support/rigs.h"

namespace footplant::test {
namespace {

/// Rehangs a joint, or takes away its length, its motion or its name, or gives it another joint's.
void mangle(TestRig& rig, std::mt19937& random) {
    enum Change : std::uint8_t { rehang, collapse, freeze, rename, copy_motion, shrink, changes };
    const auto below = [&](int count) { return static_cast<int>(random() % static_cast<unsigned>(count)); };
    const int joint = below(rig.skeleton.size());
    const int other = below(rig.skeleton.size());
    Track& track = rig.clip.tracks[joint];
    switch (below(changes)) {
        case rehang:
            rig.skeleton.joints[joint].parent = below(joint + 1) - 1;
            break;
        case collapse:
            track.translation.values = {Vec3::Zero()};
            break;
        case freeze:
            track = Track::constant(rig.skeleton[joint].rest);
            break;
        case rename:
            rig.skeleton.joints[joint].name = rig.skeleton[other].name;
            break;
        case copy_motion:
            track = rig.clip.tracks[other];
            break;
        default:
            track.scale.values = {Vec3(1, below(2), 1) * below(3)};
    }
}

bool is_sound(const Skeleton& skeleton, const Character& character) {
    std::set<std::string> names;
    std::set<int> knees;
    const auto is_below = [&](int joint, int above) { return joint != above && skeleton.is_under(joint, above); };
    const auto is_sound_leg = [&](const Leg& leg) {
        return names.insert(leg.name).second && knees.insert(leg.knee).second && is_below(leg.hip, character.pelvis) &&
               is_below(leg.knee, leg.hip) && !skeleton.is_under(leg.knee, leg.ankle) &&
               (leg.toe == no_joint || (is_below(leg.toe, leg.ankle) && !skeleton[leg.toe].is_end_site)) &&
               leg.virtual_toe.allFinite() && leg.toe_tip.value_or(Vec3::Zero()).allFinite();
    };
    return std::isfinite(character.scale) && character.scale > 0 &&
           skeleton.is_under(character.pelvis, character.root) && character.legs.size() >= 2 &&
           std::ranges::all_of(character.legs, is_sound_leg);
}

TEST_CASE("a mangled skeleton gives a sound rig or a refusal") {
    constexpr int trials = 30;
    int found = 0;
    for (const RigPlan& plan : rig_plans()) {
        const TestRig whole = make_rig(plan, {.frames = 8, .fps = 6});
        for (int seed = 0; seed < trials; ++seed) {
            CAPTURE(plan.name, seed);
            std::mt19937 random(seed);
            TestRig rig = whole;
            for (int change = 0; change <= seed / 3; ++change) {
                mangle(rig, random);
            }
            try {
                const Skeleton skeleton = seed % 2 == 0 ? rig.skeleton : without_names(rig.skeleton);
                for (const Character& character : find_rig(skeleton, {rig.clip}).characters) {
                    CHECK(is_sound(skeleton, character));
                    ++found;
                }
            } catch (const Error& error) {
                CHECK(std::string(error.what()).find("; ") != std::string::npos);  // It names a way out.
            }
        }
    }
    CHECK(found > trials * std::ssize(rig_plans()) / 3);
}

}  // namespace
}  // namespace footplant::test
