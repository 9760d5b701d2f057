// The limits of docs/method.md, by measures written apart from those that enforce them.

#include "support/catch.h"
#include "support/outcome.h"

#include <random>

#include "footplant/core/clean_clip.h"
#include "footplant/core/motion/body.h"

namespace footplant::test {
namespace {

constexpr std::array feet = {"LeftFoot", "LeftToeBase", "RightFoot", "RightToeBase"};

double crouch(const Gait& after, const Gait& before) {
    const auto stature = [](const Gait& gait) {
        const Path hips = gait.path("Hips");
        Signal heights(hips.size(), -INFINITY);
        for (const char* joint : feet) {
            const Path path = gait.path(joint);
            for (int i = 0; i < gait.frames(); ++i) {
                heights[i] = std::max(heights[i], hips[i].y() - path[i].y());
            }
        }
        return heights;
    };
    const Signal now = stature(after);
    const Signal then = stature(before);
    return std::ranges::max(tabulate<double>(count(now), [&](int i) { return then[i] - now[i]; }));
}

double move_against_pelvis(const Gait& after, const Gait& before) {
    const Path hips = after.path("Hips");
    const Path old_hips = before.path("Hips");
    double most = 0;
    for (const char* joint : {"LeftLeg", "RightLeg", "LeftFoot", "LeftToeBase", "RightFoot", "RightToeBase"}) {
        const Path now = after.path(joint);
        const Path then = before.path(joint);
        for (int i = 0; i < count(now); ++i) {
            most = std::max(most, (now[i] - hips[i] - then[i] + old_hips[i]).norm());
        }
    }
    return most;
}

/// At 30 fps.
double jerk(const Gait& gait) {
    const int stride = static_cast<int>(std::lround(gait.fps / 30));
    double sum = 0;
    int samples = 0;
    for (const char* joint : feet) {
        const Path path = gait.path(joint);
        for (int i = 0; i + 3 * stride < count(path); i += stride, ++samples) {
            sum += (path[i + 3 * stride] - 3 * path[i + 2 * stride] + 3 * path[i + stride] - path[i]).norm();
        }
    }
    return sum / samples * 30 * 30 * 30;
}

class Dice {
public:
    explicit Dice(unsigned seed) : engine_(seed) {}

    double between(double low, double high) {
        return std::lerp(low, high, static_cast<double>(engine_()) / std::mt19937::max());
    }
    bool one_in(unsigned odds) { return engine_() % odds == 0; }
    /// As likely in one decade as in another.
    double size(double low, double high) { return std::exp(between(std::log(low), std::log(high))); }

private:
    std::mt19937 engine_;
};

Gait any_damaged_gait(Dice& dice) {
    const Stride stride{3,    dice.between(0.4, 1.4), dice.between(0.9, 1.3),
                        0.58, dice.between(0, 1),     dice.one_in(3) ? dice.between(-pi, pi) : 0};
    Choreography choreography = dice.one_in(4) ? stand(3) : dice.one_in(3) ? run() : walk(stride);
    choreography.reach = dice.between(0.85, 0.995);
    Gait gait = perform(choreography, dice.one_in(3) ? 60 : 30);
    if (dice.one_in(2)) {
        gait = with_leg_scale(gait, dice.between(0.6, 1.4));
    }
    if (dice.one_in(2)) {
        gait = with_root_scale(gait, dice.size(0.2, 10));
    }
    const double drift = dice.one_in(2) ? dice.size(0.01, 2) : 0;
    const double wander = dice.one_in(2) ? dice.size(0.01, 1) : 0;
    const double hover = dice.one_in(2) ? dice.size(0.01, 0.5) : 0;
    const double shake = dice.one_in(4) ? dice.size(0.002, 0.05) : 0;
    const double rate = dice.between(1, 6);
    return with_root_offset(gait, [&](double time) {
        return Vec3{drift * time + shake * dice.between(-1, 1), hover * std::sin(1.3 * rate * time),
                    wander * std::sin(rate * time)};
    });
}

TEST_CASE("no mix of body, damage and settings breaks a limit") {
    int improved = 0;
    constexpr int seeds = 60;
    for (unsigned seed = 0; seed < seeds; ++seed) {
        CAPTURE(seed);
        Dice dice(seed);
        const Gait before = any_damaged_gait(dice);
        const TakeOptions options{.detector = dice.one_in(6) ? Detector::threshold : Detector::tracking,
                                  .root = dice.one_in(4) ? RootMode::keep : RootMode::adjust,
                                  .floor = dice.one_in(5) ? FloorMode::none : FloorMode::automatic,
                                  .ends = dice.one_in(4) ? EndsMode::pinned : EndsMode::automatic,
                                  .strength = dice.one_in(5) ? 0.6 : 1};
        const CleanedClip cleaned = clean_clip(before.skeleton, before.clip, {.take = options});
        const TakeResult& take = cleaned.result.takes.at(0);
        Gait after = before;
        after.clip = cleaned.clip;
        CHECK(take.changed == (take.outcome != TakeOutcome::left));
        CHECK(take.reason.empty() == (take.outcome == TakeOutcome::cleaned));
        CHECK(is_within(take.after->support, 1.02 * take.before.support + 0.0031));
        CHECK(is_within(take.after->skate, 1.07 * take.before.skate + 0.0071));
        CHECK(jerk(after) * take.scale + 20 <= 1.2 * (jerk(before) * take.scale + 20));
        CHECK(move_against_pelvis(after, before) * take.scale <= 0.25);
        CHECK(crouch(after, before) * take.scale <= 0.06);
        // Feet that never step only drift, and the body may go with them.
        CHECK((take.after->root_move <= 0.5 || before.truth[0].toe.size() == 1));
        improved += take.after->support < take.before.support / 2 ? 1 : 0;
    }
    CHECK(improved > seeds / 3);
}

TEST_CASE("a stand that glides neither crouches nor loses its travel") {
    const Gait gliding = with_root_offset(perform(stand(4)), [](double time) { return Vec3(0, 0, time); });
    const Gait after = clean_gait(gliding, {.ends = GENERATE(EndsMode::pinned, EndsMode::automatic)}).gait;
    CHECK(crouch(after, gliding) < 0.06);
    CHECK(greatest_move(after, gliding, "Hips") < 0.5);
}

TEST_CASE("a minute of standing that drifts is no loop, and does not crouch") {
    const Gait drifting = with_root_offset(perform(stand(60)), [](double time) { return Vec3(0.03 * time, 0, 0); });
    const Outcome outcome = clean_gait(drifting);
    CHECK_FALSE(outcome.take.loop);
    CHECK(crouch(outcome.gait, drifting) < 0.01);
    CHECK(slide(outcome.gait) < 0.002);
}

TEST_CASE("one bad second does not cost the rest of a take") {
    const Gait damaged = with_root_offset(with_root_scale(perform(walk({.seconds = 12})), 0.85), [](double time) {
        return Vec3(0.4 * std::sin(9 * time) * smoothstep(5, 5.2, time) * (1 - smoothstep(5.8, 6, time)), 0, 0);
    });
    Gait after = clean_gait(damaged).gait;
    for (FootLabels& foot : after.truth) {
        std::erase_if(foot.toe, [](FrameRange plant) { return plant.end > 120 && plant.start < 210; });
    }
    CHECK(slide(after) < 0.01);
}

TEST_CASE("legs that tread the air get no steps and no moving ground") {
    const double bob = GENERATE(0.06, 0.15);
    CAPTURE(bob);
    Choreography choreography = stand(3, 0);
    choreography.reach.reset();
    choreography.adjust = [](int foot, double time, FootState& state) {
        const double phase = 2 * pi * time + pi * foot;
        state.toe += Vec3(0, 0.12 + 0.1 * std::sin(phase), 0.15 * std::cos(phase));
        state.pitch = radians(40);
    };
    const Outcome outcome = clean_gait(with_root_offset(
        perform(choreography), [=](double time) { return Vec3(0, 1 + bob * std::sin(2 * pi * time), 0); }));
    CHECK(outcome.take.motion == Motion::airborne);
    CHECK(outcome.take.reason == "airborne");
    CHECK(outcome.take.feet[0].steps.empty());
    CHECK(outcome.take.ground_speed == 0);
    CHECK(outcome.same_bytes);
}

TEST_CASE("a teleport splits the take") {
    const Gait whole = with_root_scale(perform(walk({.seconds = 8})), 0.85);
    const Gait jumped = with_root_offset(whole, [](double time) { return Vec3(time > 4.01 ? 5 : 0, 0, 0); });
    const Outcome outcome = clean_gait(jumped);
    CHECK(outcome.warns("teleport"));
    CHECK(greatest_move(outcome.gait, jumped) < 0.12);
    CHECK(outcome.take.after->slide < 0.005);
}

TEST_CASE("the edge of a range is blended, or warned of") {
    const Gait damaged = with_root_scale(perform(walk()), 0.8);
    const auto jump_at = [&](const Gait& after, int frame) {
        return (after.path("LeftToeBase")[frame] - damaged.path("LeftToeBase")[frame]).norm();
    };
    const Outcome blended = clean_gait(damaged, {.ranges = {{40, 125}}});
    CHECK(blended.take.changed);
    CHECK(std::max(jump_at(blended.gait, 40), jump_at(blended.gait, 124)) < 0.001);
    CHECK_FALSE(blended.warns("range_edge"));
    CHECK(clean_gait(damaged, {.ends = EndsMode::free, .ranges = {{40, 125}}}).warns("range_edge"));
}

TEST_CASE("flags that cancel each other say so") {
    const Gait damaged = with_root_scale(perform(walk()), 0.8);
    CHECK(clean_gait(damaged, {.root = RootMode::follow, .ends = EndsMode::pinned}).warns("flags_conflict"));
    CHECK_FALSE(clean_gait(damaged, {.root = RootMode::follow}).warns("flags_conflict"));
}

TEST_CASE("a cycle that does not quite close gets no wider seam") {
    Gait cycle =
        on_treadmill(perform(walk({.seconds = GENERATE(1.0, 1.17, 2.1), .phase = GENERATE(0.1, 0.45)})), {0, 0, 1.15});
    cycle = with_root_offset(cycle,
                             [](double time) { return Vec3(0.02 * std::sin(5 * time), 0, 0.03 * std::sin(7 * time)); });
    const auto seam = [](const Gait& gait) {
        double widest = 0;
        for (const char* joint : feet) {
            const Path path = gait.path(joint);
            const Path hips = gait.path("Hips");
            widest = std::max(widest, (path.back() - path.front() - horizontal(hips.back() - hips.front())).norm());
        }
        return widest;
    };
    CHECK(seam(clean_gait(cycle).gait) < seam(cycle) + 0.0015);
}

}  // namespace
}  // namespace footplant::test
