#include "footplant/core/analysis/heights.h"

namespace footplant {
namespace {

/// What a captured foot does vertically is mostly true, and fighting it bends the knee or stretches the stride. This is
/// the confidence of its height, and four times its steadiness.
constexpr double captured_confidence = 0.04;
constexpr double swing_confidence = 0.006;
/// A heel's share of its toe's confidence. It is what gives way when a knee must be spared.
constexpr double heel_share = 0.4;

/// Per frame, the lowest `height(leg, frame)` of a planted toe within half a second, as the measure `skate` has it.
template <typename Height>
Signal lowest_plants(const Body& body, const Terrain& terrain, Height height) {
    const auto lowest = [&](int i) {
        return least_of_legs(body, [&](int leg) { return terrain.firmness[leg][i] > 0 ? height(leg, i) : INFINITY; });
    };
    return running_minimum(tabulate<double>(body.frames(), lowest), frames_in(stride_time / 2, body.dt));
}

/// Whether the toe was keyed to one height for most of the time that it is planted. Any change of that would show.
bool is_keyed_level(const Path& toe, const Flags& still, double dt) {
    const Flags level = tabulate<std::uint8_t>(
        count(still), [&](int i) { return still[i] != 0 && std::abs((toe[i + 1] - toe[i]).y()) < exact_speed * dt; });
    return 3 * count_set(level, {0, count(still)}) > 2 * count_set(still, {0, count(still)});
}

/// How far the heights of planted feet are taken for error, 0 to 1.
double doubt_of_heights(const SegmentAnalysis& segment) {
    const Floor& floor = segment.floor;
    const bool is_firm = segment.damage.is_keyed || segment.ground.moves() || floor.flattens || floor.leaves_heights;
    return is_firm ? segment.damage.slide : segment.damage.coarseness;
}

/// A toe that swings keeps its clearance as the plants come up. Beside its own plant it gets no more than that allows,
/// unless all plants are put on one level.
Signal least_toe_rises(int leg, const SegmentAnalysis& segment, const Body& body) {
    const Floor& floor = segment.floor;
    const LegFloor& under = floor.legs[leg];
    const Signal& firmness = segment.terrain.firmness[leg];
    const Vec3 tilt = floor.flattens ? floor.gradient : Vec3::Zero();
    const auto untilted = [&](int any, int i) { return body.legs[any].toe[i].y() - tilt.dot(body.legs[any].toe[i]); };
    const Signal lowest_before = lowest_plants(body, segment.terrain, untilted);
    const Signal lowest_after = lowest_plants(body, segment.terrain, [&](int any, int i) {
        return body.legs[any].toe[i].y() + floor.lift[i] +
               std::max(floor.legs[any].settle[i], floor.legs[any].lowest[i]);
    });
    const Signal planted =
        blurred(tabulate<double>(body.frames(), [&](int i) { return firmness[i] > 0; }), glitch_time / body.dt);
    return tabulate<double>(body.frames(), [&](int i) {
        const double least = std::lerp(under.lowest[i], under.cleared[i], segment.damage.dragging);
        if (!std::isfinite(lowest_before[i]) || floor.leaves_heights) {
            return least;
        }
        const double clearance = std::min(untilted(leg, i) - lowest_before[i], toe_clearance);
        const double most =
            floor.flattens && firmness[i] == 0
                ? INFINITY
                : std::lerp(std::max(near_floor, under.cleared[i]), under.cleared[i], std::min(2 * planted[i], 1.0));
        return std::max(least, std::min(lowest_after[i] + clearance - body.legs[leg].toe[i].y() - floor.lift[i], most));
    });
}

/// Where the clip is rough, or its floor is given, all of a planted toe's rise is an error. Otherwise it is only what
/// both the toe and the heel do, since one of them alone moves as the foot rolls.
void schedule_steadiness(SiteSchedule& toe, int leg, const SegmentAnalysis& segment, const Body& body,
                         const FootStillness& still, const Effort& effort) {
    const Floor& floor = segment.floor;
    const LegPath& path = body.legs[leg];
    const Signal& firmness = segment.terrain.firmness[leg];
    const Signal& settle = floor.legs[leg].settle;
    const double overall = effort.overall();
    const double doubt = std::lerp(captured_confidence / 4, 1, doubt_of_heights(segment));
    const double roughness = floor.flattens ? 1 : segment.damage.roughness;
    toe.steadiness.resize(floor.leaves_heights ? 0 : body.intervals());
    for (int i = 0; i < count(toe.steadiness); ++i) {
        const bool slides = still.toe[i] != 0 && ground_speed(path.toe, i, body.dt) >= exact_speed;
        const double rests = std::lerp(std::min(firmness[i], firmness[i + 1]), 1, roughness);
        toe.steadiness[i] = slides ? rests * doubt : 0;
        const auto rise = [&](const Path& point) {
            return (point[i + 1] - point[i]).y() + overall * floor.lift[i + 1] - overall * floor.lift[i];
        };
        const double error =
            std::lerp(shared_part(rise(path.toe), rise(path.heel)), settle[i] - settle[i + 1], roughness);
        toe.anchor[i + 1].y() = toe.anchor[i].y() + rise(path.toe) - effort.strength * effort.levelling[i] * error;
    }
}

}  // namespace

void schedule_heights(std::vector<FootSchedule>& feet, const SegmentAnalysis& segment, const Body& body,
                      const Stillness& stillness, const Effort& effort) {
    const Floor& floor = segment.floor;
    const Damage& damage = segment.damage;
    const Vec3 tilt = floor.flattens ? floor.gradient : Vec3::Zero();
    const auto share = [&](int i) { return effort.strength * effort.levelling[i]; };
    const auto lift = [&, overall = effort.overall()](int i) { return overall * floor.lift[i]; };
    for (int leg = 0; leg < count(feet); ++leg) {
        auto& [heel, toe, tip] = feet[leg];
        const LegFloor& under = floor.legs[leg];
        const LegPath& path = body.legs[leg];
        const FootStillness& still = stillness[leg];
        const double confidence = is_keyed_level(path.toe, still.toe, body.dt)
                                      ? 1
                                      : std::lerp(captured_confidence, 1, doubt_of_heights(segment));
        const Signal least = least_toe_rises(leg, segment, body);
        for (Signal* signal : {&toe.height, &toe.confidence, &toe.least_rise, &heel.least_rise, &tip.least_rise}) {
            signal->reserve(body.frames());
        }
        for (int i = 0; i < body.frames(); ++i) {
            const double rise = lift(i) + share(i) * under.settle[i];
            const bool heel_rests = count_set(still.heel, {i - 1, i + 1}) > 0;
            const bool stands = heel_rests || count_set(still.toe, {i - 1, i + 1}) > 0;
            toe.height.push_back(path.toe[i].y() + rise);
            toe.confidence.push_back(stands || floor.leaves_heights ? confidence : swing_confidence);
            if (damage.is_keyed) {  // The pitch of its foot is meant.
                heel.height.push_back(path.heel[i].y() + rise - share(i) * tilt.dot(path.foot(i)));
                heel.confidence.push_back(heel_rests ? heel_share * confidence : 0);
            }
            toe.least_rise.push_back(lift(i) + std::min(least[i], share(i) * least[i]));
            // The heel and the tip go no deeper than they began.
            heel.least_rise.push_back(std::min(under.heel[i] - path.heel[i].y(), 0.0));
            tip.least_rise.push_back(std::min(under.tip[i] - path.tip[i].y(), 0.0));
        }
        schedule_steadiness(toe, leg, segment, body, still, effort);
    }
}

}  // namespace footplant
