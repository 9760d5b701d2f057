#include "footplant/core/rig/find_rig.h"

#include <set>

#include "footplant/core/motion/kinematics.h"
#include "footplant/core/rig/name_hints.h"
#include "support/catch.h"
#include "support/rigs.h"

namespace footplant::test {
namespace {

Rig find(const TestRig& rig, const RigOptions& options = {}) {
    return find_rig(rig.skeleton, {rig_samples(rig.clip)}, options);
}

Rig find_nameless(const TestRig& rig) {
    return find_rig(without_names(rig.skeleton), {rig_samples(rig.clip)});
}

/// How much of a rig a test compares.
enum class Detail { legs, all };

std::string describe(const Skeleton& skeleton, const Rig& rig, Detail detail) {
    const auto names = [&](const std::vector<int>& joints) {
        std::string text;
        for (const int joint : joints) {
            text += joint == no_joint ? " -" : " " + skeleton[joint].name + "#" + std::to_string(joint);
        }
        return text;
    };
    std::string text = "up " + std::string(name_of(rig.up));
    for (const Character& character : rig.characters) {
        if (detail == Detail::all) {
            std::vector<int> hands;
            std::ranges::transform(character.arms, std::back_inserter(hands), &Arm::ankle);
            std::ranges::sort(hands);
            text += "\npelvis, root" + names({character.pelvis, character.root}) + "; hands" + names(hands);
        }
        for (const Leg& leg : character.legs) {
            text += "\n" + leg.name + names({leg.hip, leg.knee, leg.ankle, leg.toe});
            text += detail == Detail::all ? "; markers" + names(leg.markers) : "";
        }
    }
    return text;
}

void check_found(const TestRig& rig, bool named, Detail detail = Detail::all) {
    INFO(rig.name << (named ? "" : ", without names"));
    Rig found;
    try {
        found = named ? find(rig) : find_nameless(rig);
    } catch (const Error& error) {
        FAIL_CHECK(error.what());
        return;
    }
    // Without names, wings cannot be told from arms.
    if (!named && rig.name == "bird") {
        found.characters.front().arms.clear();
    }
    CHECK(describe(rig.skeleton, found, detail) == describe(rig.skeleton, rig.truth, detail));
    for (std::size_t i = 0; i < std::min(found.characters.size(), rig.truth.characters.size()); ++i) {
        CHECK(found.characters[i].leg_length == Approx(rig.truth.characters[i].leg_length).epsilon(1e-6));
        CHECK(found.characters[i].scale == Approx(rig.truth.characters[i].scale).epsilon(1e-6));
    }
}

/// Only names tell which of several identical chains the skin follows, or which of several still joints at one place
/// is meant to turn.
bool needs_names(const TestRig& rig) {
    constexpr double clear_turn = radians(10);
    const std::vector<Quat>& knee = rig.clip.tracks[rig.truth.characters[0].legs[0].knee].rotation.values;
    const bool moves =
        std::ranges::any_of(knee, [&](const Quat& pose) { return pose.angularDistance(knee[0]) > clear_turn; });
    return rig.name == "rigify_full" || (rig.name == "joints_of_no_length" && !moves);
}

void check_with_and_without_names(const TestRig& rig, Detail detail = Detail::all) {
    check_found(rig, true, detail);
    if (!needs_names(rig)) {
        check_found(rig, false, detail);
    }
}

Quat turn(double angle, const Vec3& axis) {
    return Quat(Eigen::AngleAxisd(radians(angle), axis));
}

std::string error_of(const TestRig& rig, const RigOptions& options) {
    try {
        std::ignore = find(rig, options);
    } catch (const NothingToClean&) {
        return "nothing to clean";
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

bool mentions(const Rig& rig, std::string_view text) {
    return std::ranges::any_of(rig.reasons,
                               [&](const std::string& reason) { return reason.find(text) != std::string::npos; });
}

/// Where a point of a joint's frame is in the world, less the joint's own place, in the middle of a left stance.
Vec3 planted_offset(const TestRig& rig, int joint, const Vec3& local) {
    constexpr int mid_stance = 10;
    std::vector<WorldTransform> pose;
    forward_kinematics(rig.skeleton, rig.clip, mid_stance, rig.skeleton.with_ancestors({joint}), pose);
    return pose[joint].basis * local;
}

void check_legs(const TestRig& rig) {
    INFO(rig.name);
    for (const Rig& found : {find(rig), find_nameless(rig)}) {
        CHECK(describe(rig.skeleton, found, Detail::legs) == describe(rig.skeleton, rig.truth, Detail::legs));
    }
}

TEST_CASE("stylised rigs are found, with their names and without") {
    for (const RigPlan& plan : stylised_plans()) {
        check_legs(make_rig(plan));
    }
}

TEST_CASE("heroes and toy animals of any proportions are found") {
    for (int seed = 0; seed < 40; ++seed) {
        check_legs(make_rig(random_hero(seed)));
        check_legs(make_rig(random_toy_animal(seed)));
    }
}

TEST_CASE("legs that stretch by half are found") {
    for (const char* name : {"mixamo", "cmu", "stick_figure", "dog"}) {
        TestRig rig = make_rig(rig_plan(name));
        for (const Leg& leg : rig.truth.characters[0].legs) {
            for (int frame = 0; frame < rig.clip.frames(); ++frame) {
                for (const int joint : {leg.knee, leg.ankle}) {
                    rig.clip.tracks[joint].translation.values[frame] *= 1 + 0.25 * std::sin(0.19 * frame + leg.hip);
                }
            }
        }
        check_legs(rig);
    }
}

TEST_CASE("a take in which the body falls to pieces does not hide its legs") {
    const TestRig rig = make_rig(rig_plan("stick_figure"));
    Clip pieces = rig_samples(rig.clip);
    for (int joint = 1; joint < rig.skeleton.size(); ++joint) {
        for (int frame = 0; frame < pieces.frames() && !rig.skeleton[joint].name.ends_with("end"); ++frame) {
            pieces.tracks[joint].translation.values[frame] += 3 * frame * Vec3(std::sin(joint), 0, std::cos(joint));
        }
    }
    const Rig found = find_rig(without_names(rig.skeleton), {rig_samples(rig.clip), pieces, rig_samples(rig.clip)});
    CHECK(describe(rig.skeleton, found, Detail::legs) == describe(rig.skeleton, rig.truth, Detail::legs));
}

TEST_CASE("where no legs are found, the likeliest limbs are named as flags") {
    const auto refusal_of = [](const std::string& chains) -> std::string {
        try {
            std::ignore = find(make_rig({"", "L", "R", Frames::world, chains}));
        } catch (const NothingToClean& error) {
            return error.what();
        }
        return "found";
    };
    CHECK_THAT(refusal_of("- > Root 0 0 0 > Camera 0 160 0 sway\n"
                          "Camera > %~Arm 18 144 0 swing > %'s 46 144 -1 swing > %Hand 72 144 0"),
               Catch::Matchers::EndsWith(R"(--leg "left=L Arm,L's,LHand" --leg "right=R Arm,R's,RHand")"));
    CHECK_THAT(refusal_of("- > Hips 0 98 0 sway > A 9 92 0 swing > B 9 50 1 swing > C 9 8 0 > D 9 2 13\n"
                          "Hips > E -9 92 0 swing > F -9 65 1 swing > G -9 38 0 > H -9 32 13"),
               Catch::Matchers::EndsWith("--leg left=A,B,C,D --leg right=E,F,G,H"));
}

TEST_CASE("every rig is found, with its names and without") {
    for (const RigPlan& plan : rig_plans()) {
        check_with_and_without_names(make_rig(plan));
    }
}

TEST_CASE("the rig is the same in any units, axes and frame rate") {
    const std::vector<Transform> changes = {
        {{0, 0, 0}, turn(90, Vec3::UnitX()), Vec3::Constant(0.01)},
        {{3, 70, -5}, turn(-90, Vec3::UnitZ()) * turn(40, Vec3::UnitY()), Vec3::Constant(1 / 2.54)},
        {{9000, -400, 200}, turn(130, Vec3::UnitY()), Vec3::Constant(10)},
        {{0, 0, 0}, turn(180, Vec3::UnitX()), Vec3::Ones()},
    };
    for (const RigPlan& plan : rig_plans()) {
        for (std::size_t i = 0; i < changes.size(); ++i) {
            CAPTURE(i);
            const int fps = i % 2 == 0 ? 20 : 120;
            const TestRig rig = make_rig(plan, {.frames = 2 * fps, .fps = static_cast<double>(fps)});
            check_with_and_without_names(transformed(rig, changes[i], true));
            check_with_and_without_names(transformed(rig, changes[i], false), Detail::legs);
        }
    }
}

TEST_CASE("a wrapper may scale, turn and mirror the rig") {
    for (const RigPlan& plan : rig_plans()) {
        const TestRig rig = make_rig(plan, {.root_scale = 0});
        check_with_and_without_names(wrapped(rig, {{0, 0, 0}, turn(90, Vec3::UnitX()), Vec3::Constant(100)}));
        check_found(wrapped(rig, {.scale = {-1, 1, 1}}), true);
    }
}

TEST_CASE("one pose is enough, even a dead-straight one") {
    for (const RigPlan& plan : rig_plans()) {
        check_with_and_without_names(make_rig(plan, {.frames = 1}), Detail::legs);
        check_with_and_without_names(make_rig(plan, {.frames = 3, .vigour = 0}), Detail::legs);
    }
}

TEST_CASE("a file with no take is read from its rest pose") {
    const TestRig rig = make_rig(rig_plan("unreal4"));
    CHECK(describe(rig.skeleton, find_rig(rig.skeleton, {}), Detail::legs) ==
          describe(rig.skeleton, rig.truth, Detail::legs));
}

TEST_CASE("two characters are told apart") {
    const RigPlan& other = rig_plan("mixamo");
    for (const RigPlan& plan : rig_plans()) {
        for (const double vigour : {1.0, 0.02}) {
            CAPTURE(vigour);
            const TestRig first = make_rig(plan, {.frames = 40, .vigour = vigour});
            for (const TestRig& second : {first, make_rig(other, {.frames = 40, .vigour = vigour})}) {
                const TestRig both = together(first, transformed(second, {.translation = {70, 0, 30}}, true));
                check_with_and_without_names(both, Detail::legs);
                check_with_and_without_names(wrapped(both, {}), Detail::legs);
            }
        }
    }
}

TEST_CASE("characters have their own names, and share no root") {
    const TestRig one = make_rig(rig_plan("legs_alone"));
    TestRig both = wrapped(together(one, transformed(one, {.translation = {100, 0, 0}}, true)), {});
    both.skeleton.joints[0].can_translate = {true, true, true};
    check_found(both, true);
    CHECK(find(one).characters[0].name.empty());
    CHECK(find(both).characters[0].name == "Hips_1");
    CHECK(find(both).characters[1].name == "Hips_2");
    both.skeleton.joints[both.truth.characters[0].pelvis].name = "Hero:Hips";
    both.skeleton.joints[both.truth.characters[1].pelvis].name = "Villain:Hips";
    CHECK(find(both).characters[0].name == "Hero");
    CHECK(find(both).characters[1].name == "Villain");
}

TEST_CASE("a hand, a face or a prop has no legs") {
    for (const RigPlan& plan : legless_plans()) {
        const TestRig rig = make_rig(plan);
        INFO(plan.name);
        CHECK_THROWS_AS(find(rig), NothingToClean);
        CHECK_THROWS_AS(find_nameless(rig), NothingToClean);
        check_found(together(make_rig(rig_plan("unity")),
                             [&] {
                                 TestRig beside = transformed(rig, {.translation = {150, 0, 0}}, true);
                                 beside.truth.characters.clear();
                                 return beside;
                             }()),
                    false);
    }
    CHECK_THROWS_WITH(find_rig({}, {}), "no legs found among 0 joints; name them with --leg left=HIP,KNEE,ANKLE,TOE");
}

TEST_CASE("a body that lies, swims or stands on its hands keeps its legs and its up axis") {
    for (const char* name : {"mixamo", "cmu", "unreal4", "kinect"}) {
        const TestRig rig = make_rig(rig_plan(name), {.vigour = 0.1, .root_scale = 0});
        const auto posed = [&](const Transform& change, std::optional<Axis> declared) {
            TestRig result = transformed(rig, change, false);
            result.truth.up = Axis::plus_y;
            result.skeleton.declared_up = declared;
            return result;
        };
        check_found(posed({{0, 8, 90}, turn(-90, Vec3::UnitX())}, std::nullopt), false, Detail::legs);
        check_found(posed({{0, 150, -90}, turn(90, Vec3::UnitX())}, Axis::plus_y), false, Detail::legs);
        check_found(posed({{0, 150, 0}, turn(180, Vec3::UnitX())}, Axis::plus_y), false, Detail::legs);
    }
}

TEST_CASE("motion overrules a file that declares the wrong axis") {
    TestRig rig = transformed(make_rig(rig_plan("mixamo")), {.rotation = turn(90, Vec3::UnitX())}, false);
    rig.skeleton.declared_up = Axis::plus_y;
    CHECK(find(rig).up == Axis::plus_z);
}

TEST_CASE("names that lie do not overrule the shape") {
    TestRig rig = make_rig(rig_plan("mixamo"));
    for (const std::string side : {"mixamorig:Left", "mixamorig:Right"}) {
        for (const auto& [leg, arm] : {std::pair("UpLeg", "Arm"), {"Leg", "ForeArm"}, {"Foot", "Hand"}}) {
            std::swap(rig.skeleton.joints[rig.joint(side + leg)].name, rig.skeleton.joints[rig.joint(side + arm)].name);
        }
    }
    check_found(rig, true, Detail::legs);
}

TEST_CASE("a copy of the leg that cannot be told from it is reported") {
    const TestRig rig = make_rig(rig_plan("rigify_full"));
    CHECK(find(rig).warnings.empty());
    const Rig found = find_nameless(rig);
    REQUIRE(found.characters.size() == 1);
    CHECK(found.characters[0].legs.size() == 2);
    REQUIRE(found.warnings.size() == 2);
    CHECK(found.warnings[0].code == "twin_leg");
}

TEST_CASE("a point near the ball of the foot stands in for a missing toe") {
    const std::vector<std::pair<std::string, Vec3>> balls = {
        {"kinect", {0, -5, 12}}, {"blender_ik", {0, 0, 14}}, {"no_foot_end", {0, -8, 12.6}}, {"cat", {0, -4, 4}}};
    for (const auto& [name, ball] : balls) {
        INFO(name);
        const TestRig rig = make_rig(rig_plan(name));
        const Leg leg = find_nameless(rig).characters[0].legs[0];
        CHECK((planted_offset(rig, leg.ankle, leg.virtual_toe) - ball).norm() < 0.5);
    }
    // An end site of no length, or one that points up or back, is only filler.
    for (const Vec3& filler : {Vec3(0, 0, 0), Vec3(0, 10, 0), Vec3(0, 0, -10)}) {
        TestRig rig = make_rig(rig_plan("kinect"));
        for (const char* end : {"EndLeft", "EndRight"}) {
            rig.skeleton.joints[rig.joint(end)].rest.translation = filler;
            rig.clip.tracks[rig.joint(end)].translation.values = {filler};
        }
        const Leg leg = find(rig).characters[0].legs[0];
        CHECK((planted_offset(rig, leg.ankle, leg.virtual_toe) - Vec3(0, -8, 12.6)).norm() < 0.5);
    }
}

TEST_CASE("the tip of the toe is given only where the skeleton shows it") {
    const TestRig rig = make_rig(rig_plan("biped"));
    const Leg leg = find(rig).characters[0].legs[0];
    CHECK((planted_offset(rig, leg.toe, leg.toe_tip.value_or(Vec3::Zero())) - Vec3(0, 0, 7)).norm() < 1e-6);
    CHECK_FALSE(find(make_rig(rig_plan("lafan1"))).characters[0].legs[0].toe_tip);
    CHECK_FALSE(find(make_rig(rig_plan("smpl"))).characters[0].legs[0].toe_tip);
}

TEST_CASE("a marker is one that keeps to the ankle in some take") {
    const TestRig rig = make_rig(rig_plan("unreal4"));
    const int marker = rig.joint("ik_foot_l");
    Clip parked = rig_samples(rig.clip);
    parked.tracks[marker] = Track::constant(rig.skeleton[marker].rest);
    CHECK(find_rig(rig.skeleton, {parked}).characters[0].legs[0].markers.empty());
    CHECK(find_rig(rig.skeleton, {parked, rig_samples(rig.clip)}).characters[0].legs[0].markers == std::vector{marker});

    // Retargeting leaves it a little off the ankle.
    Clip shifted = rig_samples(rig.clip);
    for (Vec3& translation : shifted.tracks[marker].translation.values) {
        translation.y() -= 4;
    }
    CHECK(find_rig(rig.skeleton, {shifted}).characters[0].legs[0].markers == std::vector{marker});
}

TEST_CASE("the reasons say what was chosen") {
    const Rig detached = find(make_rig(rig_plan("blender_ik")));
    CHECK(mentions(detached, "Up is +y: the body stands along it"));
    CHECK(mentions(detached, "The left leg has its hip at 'UpperLeg.L', its knee at 'LowerLeg.L' and its ankle at"));
    CHECK(mentions(detached, "The left leg has a detached foot"));
    CHECK(mentions(detached, "The right leg has no toe joint"));
    CHECK(mentions(detached, "The pelvis is 'Body'"));
    CHECK(mentions(find(make_rig(rig_plan("daz"))), "does not bend at 'lThighTwist'"));
    CHECK(mentions(find_nameless(make_rig(rig_plan("smpl"))), "Left and right come from the way the body faces"));
}

TEST_CASE("given legs, axis and unit replace the guesses") {
    for (const RigPlan& plan : rig_plans()) {
        INFO(plan.name);
        const TestRig rig = make_rig(plan);
        if (rig.skeleton[rig.truth.characters[0].legs[0].ankle].is_end_site) {
            continue;  // It has no name to give.
        }
        RigOptions options;
        for (const Leg& leg : rig.truth.characters[0].legs) {
            options.legs.push_back({leg.name, {}});
            for (const int joint : {leg.hip, leg.knee, leg.ankle, leg.toe}) {
                if (joint != no_joint) {
                    options.legs.back().joints.push_back(rig.skeleton[joint].name);
                }
            }
        }
        CHECK(describe(rig.skeleton, find(rig, options), Detail::all) ==
              describe(rig.skeleton, rig.truth, Detail::all));
    }
    const TestRig rig = make_rig(rig_plan("mixamo"));
    const RigOptions options{{{"peg", {"leftupleg", "LeftLeg", "LeftFoot"}}}, Axis::minus_z, 0.02};
    const Rig found = find(rig, options);
    CHECK(found.up == Axis::minus_z);
    CHECK(found.characters[0].scale == 0.02);
    REQUIRE(found.characters[0].legs.size() == 1);
    CHECK(found.characters[0].legs[0].name == "peg");
    CHECK(found.characters[0].legs[0].hip == rig.joint("mixamorig:LeftUpLeg"));
    CHECK(found.characters[0].legs[0].toe == no_joint);
    CHECK(find(together(rig, transformed(rig, {.translation = {90, 0, 0}}, true)), options).characters.size() == 2);
}

TEST_CASE("options that do not fit are refused with the way out") {
    const TestRig rig = make_rig(rig_plan("unreal4"));
    const auto refusal = [&](std::vector<LegOverride> legs) { return error_of(rig, {.legs = std::move(legs)}); };
    const LegOverride left{"left", {"thigh_l", "calf_l", "foot_l"}};
    CHECK(refusal({{"left", {"tigh_l", "calf_l", "foot_l"}}}) ==
          "--leg left: no joint is named 'tigh_l'; did you mean 'thigh_l'?");
    CHECK(refusal({{"left", {"calf_l", "thigh_l", "foot_l"}}})
              .starts_with("--leg left: 'thigh_l' does not hang from 'calf_l'"));
    CHECK(refusal({{"left", {"thigh_l", "calf_l", "foot_r"}}})
              .starts_with("--leg left: 'foot_r' does not hang from 'calf_l'"));
    CHECK(refusal({{"left", {"thigh_l", "calf_l", "foot_l", "ball_r"}}})
              .starts_with("--leg left: 'ball_r' does not hang"));
    CHECK(refusal({{"left", {"thigh_l", "calf_l"}}}).ends_with("write NAME=HIP,KNEE,ANKLE[,TOE]"));
    CHECK(refusal({{"left", {"root", "ik_foot_root", "ik_foot_l"}}})
              .starts_with("--leg left: its thigh or shin has no length"));
    CHECK(refusal({left, {"right", left.joints}}).starts_with("--leg right: it shares joints with the leg 'left'"));
    CHECK(refusal({left, {"left", {"thigh_r", "calf_r", "foot_r"}}})
              .starts_with("--leg left: two legs of one character"));
    CHECK(error_of(rig, {.unit = 0}).starts_with("--unit must be a positive number"));
}

TEST_CASE("thousands of joints do not hide the legs") {
    RigPlan plan = rig_plan("unity");
    for (int strand = 0; strand < 600; ++strand) {
        const std::string x = std::to_string(strand % 25 - 12);
        const std::string z = std::to_string(-5 - strand / 25) + " sway";
        plan.chains += "\nHead";
        for (const char* y : {" 170 ", " 150 ", " 130 ", " 110 ", " 90 "}) {
            plan.chains.append(" > Strand ").append(x).append(y).append(z);
        }
    }
    check_found(make_rig(plan, {.frames = 20}), false);

    const TestRig one = make_rig(rig_plan("cmu"), {.frames = 20});
    TestRig crowd = one;
    for (int i = 1; i < 80; ++i) {
        crowd = together(std::move(crowd), transformed(one, {.translation = {80.0 * i, 0, 0}}, true));
    }
    check_found(wrapped(crowd, {}), false);
}

TEST_CASE("a skeleton that has collapsed or blown up has no legs") {
    for (const double scale : {0.0, 1e300}) {
        CHECK_THROWS_AS(find(wrapped(make_rig(rig_plan("unreal4")), {.scale = Vec3::Constant(scale)})), NothingToClean);
    }
}

TEST_CASE("sample frames are few, ascending and spread over the take") {
    CHECK(rig_sample_frames(0).empty());
    CHECK(rig_sample_frames(1) == std::vector{0});
    CHECK(rig_sample_frames(4) == std::vector{1, 2, 3});
    for (const int frames : {33, 34, 100, 961, 2'000'000'000}) {
        const std::vector<int> samples = rig_sample_frames(frames);
        CHECK(std::ranges::adjacent_find(samples, std::greater_equal()) == samples.end());
        CHECK(samples.size() <= 32);
        CHECK(samples.back() < frames);
        CHECK(samples.back() > 0.9 * frames);
    }
    // Thirty-two even steps through these would all fall on one phase of a cycle of 30 frames.
    std::set<int> phases;
    for (const int frame : rig_sample_frames(961)) {
        phases.insert(frame % 30);
    }
    CHECK(phases.size() > 20);
}

TEST_CASE("names are read word by word") {
    using rig::NameHints;
    using rig::Word;
    for (const char* name :
         {"LeftUpLeg", "thigh_l", "Bip01 L Thigh", "lThighBend", "lfemur", "Right:DEF-thigh.L.001"}) {
        INFO(name);
        CHECK(NameHints(name).has(Word::thigh));
        CHECK(NameHints(name).side() == 1);
        CHECK_FALSE(NameHints(name).has(Word::end));
    }
    CHECK(NameHints("Bip01RToe0Nub").has(Word::end));
    CHECK(NameHints("右足首").side() == -1);
    CHECK_FALSE(NameHints("Armature").has(Word::arm));
    CHECK(NameHints("root").side() == 0);
}

}  // namespace
}  // namespace footplant::test
