#include "footplant/core/ik/leg_chain.h"

#include <cmath>
#include <random>

#include "footplant/core/motion/knee.h"
#include "support/catch.h"

namespace footplant {
namespace {

constexpr double exact = 1e-9;
constexpr double no_floor = -100;

LegPose leg_bent_by(double bend, double thigh = 0.45, double shin = 0.4) {
    const Vec3 hip(0.1, 1, 0);
    const Vec3 knee = hip + thigh * Vec3(0, -std::cos(bend / 2), std::sin(bend / 2));
    const Vec3 heel = knee + shin * Vec3(0, -std::cos(bend / 2), -std::sin(bend / 2));
    const Vec3 toe = heel + Vec3(0, -0.06, 0.14);
    return {hip, knee, heel, toe, toe + Vec3(0, 0, 0.06), Vec3::UnitX()};
}

/// Moves the heel to `heel` with the foot as it lay, and checks what must hold whatever is asked.
LegPose reach_for(const LegPose& pose, const Vec3& heel, double lowest_tip = no_floor) {
    const double bend = Knee(pose).change_for((heel - pose.hip).norm());
    const LegTurns turns = turn_leg(pose, {pose.hip, heel, heel + pose.toe - pose.heel, bend, lowest_tip});
    const LegPose& posed = turns.pose;
    for (const Quat& turn : {turns.thigh, turns.shin, turns.foot, turns.toe}) {
        CHECK(turn.norm() == Approx(1));
    }
    CHECK((pose.hip + turns.thigh * (pose.knee - pose.hip) - posed.knee).norm() < exact);
    CHECK((posed.knee + turns.shin * (pose.heel - pose.knee) - posed.heel).norm() < exact);
    CHECK((posed.heel + turns.foot * (pose.toe - pose.heel) - posed.toe).norm() < exact);
    CHECK((posed.toe + turns.toe * (pose.tip - pose.toe) - posed.tip).norm() < exact);
    return posed;
}

TEST_CASE("a target within reach is met") {
    std::mt19937 random(GENERATE(1U, 2U, 3U));
    std::uniform_real_distribution<double> any(-0.12, 0.12);
    for (int i = 0; i < 20; ++i) {
        const LegPose pose = leg_bent_by(radians(90) + 4 * any(random));
        const Vec3 move{any(random), any(random) / 2, any(random)};
        const LegPose posed = reach_for(pose, pose.heel + move);
        CHECK((posed.toe - pose.toe - move).norm() < exact);
        CHECK(Knee(posed).bend() > 0);
    }
}

TEST_CASE("a target out of reach gets a straight leg that points at it") {
    const LegPose pose = leg_bent_by(radians(40));
    const Vec3 way = Vec3(0.3, -1, 0.4).normalized();
    CHECK((reach_for(pose, pose.hip + 2 * way).heel - (pose.hip + 0.85 * way)).norm() < 1e-7);
}

TEST_CASE("a target at the hip folds the leg") {
    const double shin = GENERATE(0.4, 0.45);
    const LegPose pose = leg_bent_by(radians(40), 0.45, shin);
    CHECK((reach_for(pose, pose.hip).heel - pose.hip).norm() == Approx(0.45 - shin).margin(1e-7));
}

TEST_CASE("a target that has not moved changes nothing") {
    const LegPose pose = leg_bent_by(radians(GENERATE(0.0, 0.5, 60.0, -5.0, -50.0)));
    CHECK((reach_for(pose, pose.heel).knee - pose.knee).norm() < 1e-7);
}

TEST_CASE("a target behind the hip turns the leg right round") {
    const LegPose pose = leg_bent_by(radians(40));
    const Vec3 opposite = 2 * pose.hip - pose.heel;
    CHECK((reach_for(pose, opposite).heel - opposite).norm() < 1e-7);
}

TEST_CASE("a dead-straight leg bends forward about its side") {
    const LegPose pose = leg_bent_by(0);
    const Vec3 heel = pose.heel + Vec3(0, 0.05, 0);
    const LegPose posed = reach_for(pose, heel);
    CHECK((posed.heel - heel).norm() < 1e-7);
    CHECK(posed.knee.z() > 0.1);
}

TEST_CASE("a knee does not jump as the input passes through straight") {
    double last = Knee(leg_bent_by(radians(5))).change_for(0.84) + radians(5);
    for (int tenths = 49; tenths >= -50; --tenths) {
        const double bend = radians(tenths / 10.0);
        const double now = Knee(leg_bent_by(bend)).change_for(0.84) + bend;
        CHECK(std::abs(now - last) < radians(0.25));
        last = now;
    }
}

TEST_CASE("bones of no length give a pose all the same") {
    LegPose pose = leg_bent_by(radians(30), GENERATE(0.0, 0.45), GENERATE(0.0, 0.4));
    if (GENERATE(false, true)) {
        pose.toe = pose.tip = pose.heel;
    }
    CHECK(reach_for(pose, pose.heel + Vec3(0.1, 0.05, 0), 2).tip.allFinite());
    CHECK(reach_for(pose, pose.hip).tip.allFinite());
}

TEST_CASE("the toe turns up to keep its tip off the floor") {
    const LegPose pose = leg_bent_by(radians(40));
    const LegPose posed = reach_for(pose, pose.heel - Vec3(0, 0.015, 0), pose.tip.y());
    CHECK(posed.tip.y() == Approx(pose.tip.y()));
    CHECK(posed.toe.y() == Approx(pose.toe.y() - 0.015));
}

TEST_CASE("the limit of reach is smooth and never passed") {
    CHECK(soft_reach(0.7, 0.8, 0.005) == 0.7);
    CHECK(soft_reach(0.8, 0.8, 0.005) == Approx(0.8 - 0.005 / std::exp(1.0)));
    CHECK(soft_reach(5, 0.8, 0.005) <= 0.8);
    CHECK(soft_reach(5, 0.8, 0) == 0.8);
}

}  // namespace
}  // namespace footplant
