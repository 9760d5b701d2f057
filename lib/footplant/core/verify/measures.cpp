#include "footplant/core/verify/measures.h"

#include <cmath>

#include "footplant/core/motion/knee.h"

namespace footplant {

WeightedSamples rest_slide(const Body& body, BodyPart part, const Plants& rests) {
    const Flags still = still_intervals(rests, body.frames());
    return {tabulate<double>(count(still), [&](int i) { return ground_speed(body.path(part), i, body.dt); }),
            {still.begin(), still.end()}};
}

void MeasureAccumulator::keep_worst(std::optional<Worst>& worst, const Signal& values, int leg, int start) const {
    const int peak = static_cast<int>(std::ranges::max_element(values) - values.begin());
    if (values.empty() || values[peak] <= (worst ? worst->value : 0)) {
        return;
    }
    FrameRange around{peak, peak + 1};
    while (around.start > 0 && 2 * values[around.start - 1] > values[peak]) {
        --around.start;
    }
    while (around.end < count(values) && 2 * values[around.end] > values[peak]) {
        ++around.end;
    }
    worst = {character_.legs[leg].name, start + peak, {start + around.start, start + around.end}, values[peak]};
}

void MeasureAccumulator::add_slide(const Body& body, const FootContacts& foot, int leg, int start) {
    for (const Plant& plant : foot.toe) {
        double sum = 0;
        double top_speed = 0;
        int fastest = plant.start;
        for (int interval = plant.start; interval < plant.end - 1; ++interval) {
            const double speed = body.legs[leg].slide(body.legs[leg].toe, interval, body.dt);
            sum += speed;
            fastest = speed > top_speed ? interval : fastest;
            top_speed = std::max(top_speed, speed);
        }
        toe_speed_.sum += sum;
        toe_speed_.samples += plant.size() - 1;
        const double mean = sum / std::max(plant.size() - 1, 1);
        if (!worst_.worst_slide || mean > worst_.worst_slide->value) {
            worst_.worst_slide = {
                character_.legs[leg].name, start + fastest, {start + plant.start, start + plant.end}, mean};
        }
    }
    for (const Plant& plant : foot.heel) {
        for (int interval = plant.start; interval < plant.end - 1; ++interval) {
            heel_speed_.sum += body.legs[leg].slide(body.legs[leg].heel, interval, body.dt);
        }
        heel_speed_.samples += plant.size() - 1;
    }
}

void MeasureAccumulator::add(const Body& body, const Contacts& contacts, const Floor& floor, int start,
                             int floor_start) {
    has_pops_ = has_pops_ || body.intervals() > 1;
    for (int leg = 0; leg < count(body.legs); ++leg) {
        const LegPath& path = body.legs[leg];
        add_slide(body, contacts[leg], leg, start);
        keep_worst(worst_.worst_pop, pops_of(bends_of(path), body.dt), leg, start);
        if (floor.legs.empty()) {
            continue;
        }
        has_floor_ = true;
        const LegFloor& under = floor.legs[leg];
        const Signal depths = tabulate<double>(body.frames(), [&](int frame) {
            const int at = floor_start + frame;
            return body.is_robot()
                       ? under.skin[at] - path.skin[frame].y()
                       : std::max({under.toe[at] - path.toe[frame].y(), under.heel[at] - path.heel[frame].y(),
                                   under.tip[at] - path.tip[frame].y()});
        });
        keep_worst(worst_.worst_penetration, depths, leg, start);
    }
}

void MeasureAccumulator::add_unlabelled(const Body& body, const Flags& on_feet, int start, bool on_ground) {
    const UnlabelledMeasures measures = measure_unlabelled(body, on_feet);
    jerk_.add(measures.jerk);
    if (!on_ground || measures.support.values.empty()) {
        return;
    }
    support_.add(measures.support);
    skate_.add(measures.skate);
    const Signal speeds = tabulate<double>(count(measures.support.values) * measures.stride, [&](int frame) {
        return measures.support.values[frame / measures.stride] * measures.support.weights[frame / measures.stride];
    });
    const auto peak = std::ranges::max_element(speeds) - speeds.begin();
    const auto lowest = std::ranges::min_element(body.legs, {}, [&](const LegPath& leg) { return leg.toe[peak].y(); });
    keep_worst(worst_.worst_support, speeds, static_cast<int>(lowest - body.legs.begin()), start);
}

void MeasureAccumulator::add_rests(const Body& body, const Rests& rests) {
    const std::vector<BodyPart> parts = body.parts();
    for (int part = 0; part < count(parts) && has_any(rests); ++part) {
        const WeightedSamples slide = rest_slide(body, parts[part], rests[part]);
        rest_speed_.add(slide);
        hand_speed_.add(parts[part].kind == Part::hand ? slide : WeightedSamples{});
    }
}

void MeasureAccumulator::add_floor_gap(const Body& body, const Flags& is_on_feet, double floor, int start) {
    const Signal lowest = lowest_toe(body);
    const Signal gaps =
        tabulate<double>(body.frames(), [&](int i) { return is_on_feet[i] * std::abs(lowest[i] - floor); });
    floor_gap_.add({gaps, {is_on_feet.begin(), is_on_feet.end()}});
    const auto peak = std::ranges::max_element(gaps) - gaps.begin();
    const auto leg = std::ranges::min_element(body.legs, {}, [&](const LegPath& one) { return one.skin[peak].y(); });
    keep_worst(worst_.worst_floor_gap, gaps, static_cast<int>(leg - body.legs.begin()), start);
}

void MeasureAccumulator::add_past_limits(const Skeleton& skeleton, const Clip& clip, FrameRange frames) {
    for (int leg = 0; leg < count(character_.legs); ++leg) {
        keep_worst(worst_.worst_past_limit, past_limits(skeleton, clip, character_.legs[leg].hinges, frames), leg,
                   frames.start);
    }
    worst_.past_limit = worst_.worst_past_limit.value_or(Worst{}).value;
}

void MeasureAccumulator::add_pose_change(const Clip& before, const Clip& after, FrameRange frames) {
    for (int leg = 0; leg < count(character_.legs); ++leg) {
        const Leg& joints = character_.legs[leg];
        Signal greatest(frames.size());
        for (const int joint :
             joints.hinges.empty() ? std::vector{joints.hip, joints.knee, joints.ankle} : joints.hinges) {
            for (int frame = frames.start; frame < frames.end; ++frame) {
                const Quat turn =
                    after.tracks[joint].rotation[frame] * before.tracks[joint].rotation[frame].conjugate();
                const double angle = degrees(2 * std::asin(std::min(turn.vec().norm(), 1.0)));
                squared_turn_.sum += square(angle);
                greatest[frame - frames.start] = std::max(greatest[frame - frames.start], angle);
            }
            squared_turn_.samples += frames.size();
        }
        keep_worst(worst_.worst_pose_change, greatest, leg, frames.start);
    }
}

Measures MeasureAccumulator::measures() const {
    Measures measures = worst_;
    measures.slide = toe_speed_.value();
    measures.heel_slide = heel_speed_.value();
    measures.hand_slide = hand_speed_.value();
    measures.rest_slide = rest_speed_.value();
    measures.penetration = has_floor_ ? worst_.worst_penetration.value_or(Worst{}).value : not_measured;
    measures.pop = has_pops_ ? worst_.worst_pop.value_or(Worst{}).value : not_measured;
    measures.pose_change = squared_turn_.samples > 0 ? std::sqrt(squared_turn_.value()) : 0;
    measures.support = support_.value();
    measures.skate = skate_.value();
    measures.floor_gap = floor_gap_.value();
    measures.jerk = jerk_.value();
    return measures;
}

}  // namespace footplant
