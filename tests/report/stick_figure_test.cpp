#include "footplant/preview/stick_figure.h"

#include "support/catch.h"
#include "support/rigs.h"

namespace footplant::test {
namespace {

using preview::Mark;

std::vector<Mark> marks_of(const TestRig& rig) {
    // The plans know only the wrists of their arms.
    Character character = rig.truth.characters.front();
    character.arms.clear();
    const BodyModel model(rig.skeleton, character, rig.truth.up);
    return preview::stick_figure(model, rig_samples(rig.clip)).marks;
}

bool draws(const std::vector<Mark>& marks, int joint) {
    return std::any_of(marks.begin(), marks.end(), [&](const Mark& mark) { return mark.joint == joint; });
}

/// Joints that lie on one another are drawn once.
bool draws_at(const TestRig& rig, const std::vector<Mark>& marks, int joint) {
    const auto place = [&](int of) { return world_path(rig.skeleton, rig.clip, of).back(); };
    const double near = rig.truth.characters.front().leg_length / 100;
    return std::any_of(marks.begin(), marks.end(),
                       [&](const Mark& mark) { return (place(mark.joint) - place(joint)).norm() < near; });
}

TEST_CASE("the stick figure of every rig has its legs and hands, and no props or markers") {
    for (const RigPlan& plan : rig_plans()) {
        INFO(plan.name);
        const TestRig rig = make_rig(plan, {.frames = 10});
        const Character& character = rig.truth.characters.front();
        const std::vector<Mark> marks = marks_of(rig);
        for (const Leg& leg : character.legs) {
            CHECK(draws(marks, leg.knee));
            CHECK(draws(marks, leg.ankle));
            for (const int marker : leg.markers) {
                CHECK_FALSE(draws(marks, marker));
            }
        }
        for (const Arm& arm : character.arms) {
            CHECK(draws_at(rig, marks, arm.ankle));
        }
        const bool is_made_of_meshes = rig.skeleton[character.legs.front().knee].is_prop;
        for (int mark = 0; mark < count(marks); ++mark) {
            CHECK(marks[mark].from < mark);
            CHECK((is_made_of_meshes || !rig.skeleton[marks[mark].joint].is_prop));
        }
    }
}

TEST_CASE("fingers, a face and helpers are left out of the stick figure") {
    const TestRig rig = make_rig({"cluttered", "L", "R", Frames::world, R"(
- > hips 0 95 0 pelvis > chest 0 135 0 > neck 0 150 0 > head 0 160 0 > crown 0 178 0
hips > %thigh 9 92 0 hip > %shin 9 50 2 knee > %foot 9 8 0 ankle > %ball 9 2 14 toe
hips > floor_mark 0 0 0
chest > %arm 18 145 0 > %elbow 46 145 0 > %hand 72 145 0 hand > %middle1 82 145 0 > %middle2 86 145 0
%hand > %thumb1 75 144 3 > %thumb2 79 143 6
%hand > %pinky1 80 145 -3 > %pinky2 83 145 -3
%arm > %arm_twist 32 145 0
head > %eye 3 167 9
head > jaw 0 158 3 > chin 0 154 10
%hand > %sword 72 145 80 prop)"});
    const std::vector<Mark> marks = marks_of(rig);
    for (const char* name : {"hips", "crown", "Lhand", "Rball"}) {
        CHECK(draws(marks, rig.joint(name)));
    }
    for (const char* name : {"floor_mark", "Lmiddle2", "Lthumb1", "Rpinky1", "Larm_twist", "Leye", "jaw", "Rsword"}) {
        INFO(name);
        CHECK_FALSE(draws(marks, rig.joint(name)));
    }
}

}  // namespace
}  // namespace footplant::test
