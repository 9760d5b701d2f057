#include "support/choreography.h"

#include <algorithm>
#include <cmath>

#include "footplant/core/motion/signal.h"

namespace footplant::test {
namespace {

constexpr double half_width = 0.09;
constexpr double flat_share = 0.6;
constexpr double forever = 1e3;

FootState blend(const FootState& from, const FootState& to, double share) {
    return {from.toe + share * (to.toe - from.toe), std::lerp(from.yaw, to.yaw, share),
            std::lerp(from.pitch, to.pitch, share)};
}

FootState standing(const Stance& stance, double time) {
    FootState foot = stance.foot;
    if (stance.push_off != 0) {
        foot.pitch +=
            stance.push_off * smoothstep(stance.heel_end(), stance.end + (stance.end - stance.start) / 4, time);
    }
    return foot;
}

}  // namespace

Quat FootState::rotation() const {
    return Eigen::AngleAxisd(yaw, Vec3::UnitY()) * Eigen::AngleAxisd(pitch, Vec3::UnitX());
}

Vec3 FootState::ankle() const {
    return toe + rotation() * Vec3(0, 0.06, -0.14);
}

double Stance::heel_end() const {
    return push_off == 0 ? end : std::lerp(start, end, flat_share);
}

FootState Choreography::foot_at(int foot, double time) const {
    const std::vector<Stance>& list = stances[foot];
    const auto next = std::find_if(list.begin(), list.end() - 1, [&](const Stance& one) { return one.end >= time; });
    FootState state = standing(*next, time);
    if (time < next->start && next != list.begin()) {
        const Stance& last = *(next - 1);
        const double share = (time - last.end) / (next->start - last.end);
        state = blend(standing(last, time), state, smoothstep(0, 1, share));
        state.toe.y() += clearance * square(4 * share * (1 - share)) + (leap ? leap(time) : 0);
    }
    if (adjust) {
        adjust(foot, time, state);
    }
    return state;
}

Choreography walk(const Stride& stride) {
    const Vec3 way(std::sin(stride.heading), 0, std::cos(stride.heading));
    const auto ground = stride.ground ? stride.ground : [](double /*distance*/) { return 0.0; };
    const double step = stride.speed * stride.period / 2;
    Choreography result{stride.seconds};
    result.pelvis = [=](double time) -> Vec3 {
        const double cycle = 2 * pi * (time / stride.period + stride.phase - stride.stance / 2);
        constexpr int samples = 200;
        double height = 0;
        for (int i = 0; i < samples; ++i) {
            height += ground(stride.speed * time + step * ((i + 0.5) / samples - 0.5)) / samples;
        }
        const double bob = stride.stance > 0.5 ? 0.022 : -0.02;
        return way * (stride.speed * time) +
               Vec3(0.015 * std::cos(cycle), 0.95 + height + bob * std::cos(2 * cycle), 0);
    };
    for (int foot = 0; foot < 2; ++foot) {
        for (int cycle = -2; cycle < stride.seconds / stride.period + 2; ++cycle) {
            const double start = (cycle - stride.phase + foot / 2.0) * stride.period;
            const double end = start + stride.stance * stride.period;
            const double distance = stride.speed * (start + end) / 2;
            const Vec3 toe =
                way * distance + Vec3(foot == 0 ? half_width : -half_width, ground(distance) + toe_height, 0.09);
            result.stances[foot].push_back({start, end, {toe}, radians(35) * std::max(way.z(), 0.0)});
        }
    }
    return result;
}

Choreography run(double stance_seconds) {
    constexpr double period = 0.7;
    Choreography result = walk({.seconds = 4, .speed = 3.4, .period = period, .stance = stance_seconds / period});
    result.clearance = 0.28;
    return result;
}

Choreography stand(double seconds, double sway) {
    Choreography result{seconds};
    result.pelvis = [=](double time) -> Vec3 {
        return {sway * std::sin(1.7 * time), 0.95, sway * std::sin(1.1 * time)};
    };
    result.stances[0] = {{-forever, forever, {{half_width, toe_height, 0.14}}}};
    result.stances[1] = {{-forever, forever, {{-half_width, toe_height, 0.14}}}};
    return result;
}

Leap walk_with_leap(double seconds, double height) {
    const Stride stride{.seconds = seconds};
    Leap leap{walk(stride)};
    // Leaving out a stance of each foot leaves a time with neither on the ground.
    const std::ptrdiff_t skipped = std::ssize(leap.choreography.stances[0]) / 2;
    auto& [left, right] = leap.choreography.stances;
    right[skipped - 1].end -= 0.1;
    right[skipped].start += 0.1;
    leap.takeoff = right[skipped - 1].end;
    leap.landing = right[skipped].start;
    left.erase(left.begin() + skipped);
    leap.choreography.leap = [=, takeoff = leap.takeoff, landing = leap.landing](double time) {
        const double share = std::clamp((time - takeoff) / (landing - takeoff), 0.0, 1.0);
        return height * 4 * share * (1 - share);
    };
    return leap;
}

}  // namespace footplant::test
