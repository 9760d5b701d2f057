#include "footplant/core/analysis/schedule.h"

#include "footplant/core/analysis/heights.h"
#include "footplant/core/analysis/part_schedule.h"

namespace footplant {
namespace {

/// In seconds. A stance that is shorter than this gives way at its ends, and a longer one all along.
constexpr double short_stance = 0.7;
/// The drag of a flat foot's heel in sound capture, whose small rolls are mostly true.
constexpr double sound_drag = 0.18;
/// The drag of a toe that rolls on or off the ground.
constexpr double rolling_drag = 0.01;

/// The part of a flat heel's move in interval `i` that is to stay: its roll if that was keyed or the toe is exact, and
/// its swivel too if the clip has been cleaned.
Vec3 meant_heel_move(const LegPath& path, int i, const Damage& damage, double dt) {
    const Vec3 move = path.foot(i + 1) - path.foot(i);
    const Vec3 along = unit_or(horizontal(path.foot(i) + path.foot(i + 1)), Vec3::Zero());
    const bool rolls = damage.is_keyed || ground_speed(path.toe, i, dt) < exact_speed;
    return damage.is_cleaned() ? move : Vec3(rolls ? Vec3(along * along.dot(move)) : Vec3::Zero());
}

/// Each anchor goes as its site does, less `shares` of the error: the move of the site that rests, or else the `slip`.
void add_anchors(FootSchedule& foot, const LegPath& path, const Path& slip, const Signal& shares, const Damage& damage,
                 double dt) {
    for (int i = 0; i < count(shares); ++i) {
        const Vec3 toe = path.toe[i + 1] - path.toe[i];
        const Vec3 heel = path.heel[i + 1] - path.heel[i];
        const Vec3 error = foot.toe.rest[i] > 0 ? toe : foot.heel.rest[i] > 0 ? heel : Vec3(slip[i] * dt);
        const Vec3 heel_error = foot.heel.drag[i] > 0 ? Vec3(heel - meant_heel_move(path, i, damage, dt)) : error;
        foot.toe.anchor[i + 1] = foot.toe.anchor[i] + toe - shares[i] * horizontal(error);
        foot.heel.anchor[i + 1] = foot.heel.anchor[i] + heel - shares[i] * horizontal(heel_error);
    }
}

/// The foot stands on its toe, or on its heel while only that is still.
FootSchedule schedule_foot(const SegmentAnalysis& segment, const Body& body, int leg, const FootStillness& still,
                           const Path& slip, const Effort& effort) {
    const LegPath& path = body.legs[leg];
    const Signal none(body.intervals());
    FootSchedule foot{{none, none, {}, path.heel}, {none, none, {}, path.toe}};
    for (const Plant& step : segment.steps[leg]) {
        std::fill(foot.toe.drag.begin() + step.start, foot.toe.drag.begin() + step.end - 1, rolling_drag);
    }
    Signal shares = tabulate<double>(body.intervals(), [&](int i) { return effort.at(i); });
    for (const FrameRange stance : still.stances()) {
        const bool is_short = stance.size() * body.dt < short_stance;
        for (int i = stance.start; i < stance.end; ++i) {
            const double from_end = std::min(i - stance.start, stance.end - 1 - i) + 0.5;
            const double held = from_end - (is_short ? (1 - effort.hold[i]) * (stance.size() + 1) / 2 : 0);
            if (held > 0) {
                (still.toe[i] != 0 ? foot.toe : foot.heel).rest[i] = least_rest + held * body.dt;
                foot.toe.drag[i] = 0;
                foot.heel.drag[i] =
                    still.both(i) ? std::lerp(sound_drag, 1, segment.damage.slide * (1 - segment.posture.lies[leg][i]))
                                  : 0;
                shares[i] = is_short ? effort.strength : shares[i];
            }
        }
    }
    add_anchors(foot, path, slip, shares, segment.damage, body.dt);
    return foot;
}

/// Among exact plants, a heel that moves as it begins or ends a stance is meant to. In a cleaned clip, so is a toe that
/// turns about an exact heel.
Stillness stillness_to_hold(const SegmentAnalysis& segment, const Body& body) {
    Stillness stillness = stillness_of(segment.holds, body.frames());
    for (int leg = 0; leg < count(stillness) && segment.damage.is_exact; ++leg) {
        FootStillness& still = stillness[leg];
        for (int i = 0; i < body.intervals(); ++i) {
            const auto is_exact = [&](const Path& point) { return ground_speed(point, i, body.dt) < exact_speed; };
            if (!is_exact(body.legs[leg].heel)) {
                const bool is_edge = still.toe[i] == 0 && count_set(still.toe, {i - 1, i + 2}) > 0;
                still.heel[i] = is_edge ? 0 : still.heel[i];
            } else if (segment.damage.is_cleaned() && still.toe[i] != 0 && !is_exact(body.legs[leg].toe)) {
                still.toe[i] = 0;
                still.heel[i] = 1;
            }
        }
    }
    return stillness;
}

bool strays(const LegPath& path, const FootStillness& still, const Flags& pinned, bool may_swivel) {
    Vec3 strayed = Vec3::Zero();
    double swivelled = 0;
    for (int i = 0; i < count(still.toe); ++i) {
        const bool counts = still.either(i) && pinned[i] == 0;
        const Path& point = still.toe[i] != 0 ? path.toe : path.heel;
        strayed = counts ? Vec3(strayed + horizontal(point[i + 1] - point[i])) : Vec3::Zero();
        const Vec3 across = unit_or(path.foot(i).cross(Vec3::UnitY()), Vec3::Zero());
        swivelled = counts && still.both(i) && !may_swivel ? swivelled + across.dot(path.foot(i + 1)) : 0;
        if (strayed.norm() > unseen_error || std::abs(swivelled) > unseen_error) {
            return true;
        }
    }
    return false;
}

}  // namespace

bool has_something_to_gain(const SegmentAnalysis& segment, const Body& body) {
    const auto shows = [](const Signal& offsets) {
        return std::ranges::any_of(offsets, [](double offset) { return std::abs(offset) > unseen_error; });
    };
    const auto is_off = [&](const LegFloor& under) {
        return shows(under.settle) || std::ranges::max(under.lowest) > unseen_error;
    };
    const Stillness stillness = stillness_to_hold(segment, body);
    for (int leg = 0; leg < count(body.legs); ++leg) {
        if (strays(body.legs[leg], stillness[leg], segment.pinned.limbs[leg], segment.damage.is_cleaned())) {
            return true;
        }
    }
    return parts_stray(segment, body) || shows(segment.floor.lift) || std::ranges::any_of(segment.floor.legs, is_off);
}

ContactSchedule schedule_sites(const SegmentAnalysis& segment, const Body& body, const Path& slip,
                               const Effort& effort) {
    const Floor& floor = segment.floor;
    const Stillness stillness = stillness_to_hold(segment, body);
    auto feet = tabulate<FootSchedule>(
        count(body.legs), [&](int leg) { return schedule_foot(segment, body, leg, stillness[leg], slip, effort); });
    if (!floor.legs.empty()) {
        schedule_heights(feet, segment, body, stillness, effort);
    }
    const double share = effort.overall();
    ContactSchedule schedule{{},
                             tabulate<double>(body.frames(), [&](int i) { return share * floor.lift[i]; }),
                             (Vec3::UnitY() - (floor.flattens ? share : 0) * floor.gradient).normalized()};
    for (int leg = 0; leg < count(floor.legs) && !floor.legs[leg].skin.empty(); ++leg) {
        schedule.skin_floors.push_back(floor.legs[leg].skin);
    }
    // See `parts_of`.
    const int arms = count(body.arms);
    const int legs = count(body.legs);
    const auto of_part = [&](int part) { return schedule_part(segment, body, part, slip, schedule.lift, effort); };
    for (int leg = 0; leg < legs; ++leg) {
        auto& [heel, toe, tip] = feet[leg];
        if (const auto& [under_toe, under_heel] = segment.posture.feet[leg]; floor.legs.empty()) {
            keep_on_floor(toe, body.legs[leg].toe, under_toe, stillness[leg].toe, schedule.lift);
            keep_on_floor(heel, body.legs[leg].heel, under_heel, stillness[leg].heel, schedule.lift);
        }
        std::vector<SiteSchedule>& sites = schedule.sites.emplace_back(1, of_part(arms + leg));
        for (SiteSchedule* site : {&heel, &toe, &tip}) {
            sites.push_back(std::move(*site));
        }
    }
    if (segment.poses_trunk()) {
        schedule.sites.push_back({of_part(2 * arms + legs)});
        for (int arm = 0; arm < arms; ++arm) {
            schedule.sites.push_back({of_part(arms + legs + arm), of_part(arm)});
        }
    }
    return schedule;
}

}  // namespace footplant
