#include "footplant/core/analysis/sole_schedule.h"

#include "footplant/core/analysis/part_schedule.h"
#include "footplant/core/analysis/standing.h"

namespace footplant {
namespace {

// Of the height of a sole: while it is planted, while it swings, and while it would swing too low.
constexpr double planted_sureness = 0.8;
constexpr double swinging_sureness = 0.015;
constexpr double clearing_sureness = 0.11;
/// In metres over the floor, which a swinging sole keeps,
constexpr double sole_clearance = 0.03;
/// and what it gains of that for each metre from its plants.
constexpr double clearance_slope = 1.4;
/// The share of it that is kept as firmly as the floor.
constexpr double firm_clearance = 0.3;
/// In metres. A planted sole would otherwise meet the limit of the floor and leave it again at every step.
constexpr double floor_play = 2e-4;
/// A sole grips so many times as well as a toe, since its hinges resist more.
constexpr double sole_grip = 2;
/// In rad/s. A slower turn of a sole on one of its ends is partly a swivel, which is error.
constexpr double slowest_pivot = 0.7;
/// The drag that keeps a flat sole from swivelling.
constexpr double swivel_drag = 0.2;
/// In metres. Points of a sole whose heights differ by less are both on the floor.
constexpr double level_points = 0.002;

/// The part of a tilt that is error: all of a small one, and none from three times `nearly_flat`.
double false_tilt(double sine) {
    const double tilt = std::asin(std::clamp(sine, -1.0, 1.0));
    return std::copysign(std::clamp((3 * nearly_flat - std::abs(tilt)) / 2, 0.0, std::abs(tilt)), tilt);
}

class SoleScheduler {
public:
    SoleScheduler(const SegmentAnalysis& segment, const Body& body, int leg, const Effort& effort)
        : segment_(segment),
          path_(body.legs[leg]),
          effort_(effort),
          dt_(body.dt),
          frames_(body.frames()),
          still_(stillness_of({segment.holds[leg]}, frames_).front()),
          planted_(planted_frames(segment.holds[leg], frames_)) {}

    /// Per frame, the direction in the input that should be up.
    [[nodiscard]] Path normals(const Sole& sole) const {
        const double share = segment_.floor.leaves_heights ? 0 : effort_.strength;
        return tabulate<Vec3>(frames_, [&](int i) {
            const Vec3 up = Vec3::UnitY();
            const Vec3 tilt = (sole.can_pitch ? false_tilt(path_.forward[i].y()) : 0) * path_.left[i].cross(up) +
                              (sole.can_roll ? false_tilt(path_.left[i].y()) : 0) * up.cross(path_.forward[i]);
            return Vec3(up - share * effort_.levelling[i] * planted_[i] * tilt).normalized();
        });
    }

    /// The sole rests on one of its lowest points, and the furthest other one keeps it from swivelling. On one end
    /// alone it may still turn, without its jitter.
    [[nodiscard]] std::vector<SiteSchedule> points(const Path& normals) const {
        const int intervals = frames_ - 1;
        std::vector<Path> moves(path_.sole.size(), Path(intervals, Vec3::Zero()));
        std::vector<SiteSchedule> sites(path_.sole.size(), {Signal(intervals), Signal(intervals)});
        for (const FrameRange stance : still_.stances()) {
            const Signal turns = meant_turns(stance);
            for (int i = stance.start; i < stance.end; ++i) {
                const auto [pivot, furthest] = held_points(i, normals);
                sites[pivot].rest[i] =
                    sole_grip * (least_rest + (std::min(i - stance.start, stance.end - 1 - i) + 0.5) * dt_);
                sites[furthest].drag[i] = furthest != pivot ? swivel_drag : 0;
                const Vec3 arm = path_.sole[furthest][i] - path_.sole[pivot][i];
                moves[furthest][i] = turns[i - stance.start] * Vec3::UnitY().cross(arm);
            }
        }
        for (int site = 0; site < count(sites); ++site) {
            const Path& point = path_.sole[site];
            sites[site].anchor = integrated(intervals, 1, [&](int i) -> Vec3 {
                return effort_.at(i) * moves[site][i] + (1 - effort_.at(i)) * (point[i + 1] - point[i]);
            });
        }
        return sites;
    }

    /// The points that are lowest under `normals` are at the height of the sole. None is under the floor, whatever else
    /// is given up.
    void add_heights(std::vector<SiteSchedule>& sites, const Path& normals) const {
        const Floor& floor = segment_.floor;
        const Signal clearances = swing_clearances();
        for (int i = 0; i < frames_; ++i) {
            const double own = path_.skin[i].y() + floor.lift[i];
            const double clearance = effort_.levelling[i] * clearances[i];
            const double cleared = floor.leaves_heights ? own : floor.height + clearance;
            const double bottom = floor.leaves_heights ? own : floor.height + firm_clearance * clearance;
            const auto in_part = [&](double height) { return std::lerp(path_.skin[i].y(), height, effort_.strength); };
            const double least = std::min(bottom, in_part(bottom)) - floor_play;
            const double height = in_part(planted_[i] != 0 ? cleared : std::max(own, cleared));
            const double swinging = std::lerp(swinging_sureness, clearing_sureness,
                                              smoothstep(-sole_clearance / 2, sole_clearance / 2, cleared - own));
            const auto level = [&](const Path& point) { return normals[i].dot(point[i]); };
            const double lowest = level(*std::ranges::min_element(path_.sole, {}, level));
            const auto is_low = [&](const Path& point) { return level(point) < lowest + level_points; };
            const double confidence = std::lerp(swinging, planted_sureness, planted_[i] * effort_.hold[i]) /
                                      std::sqrt(std::ranges::count_if(path_.sole, is_low));
            for (int site = 0; site < count(sites); ++site) {
                const Path& point = path_.sole[site];
                sites[site].height.push_back(height + level(point) - lowest);
                sites[site].confidence.push_back(is_low(point) ? confidence : 0);
                sites[site].least_rise.push_back(least - point[i].y());
            }
        }
    }

private:
    /// Per interval of a stance, the radians by which the sole is to turn about the vertical.
    [[nodiscard]] Signal meant_turns(FrameRange stance) const {
        const auto turn = [&](int n) {
            const int i = stance.start + n;
            return still_.both(i) ? 0 : yaw_between(path_.left[i], path_.left[i + 1]);
        };
        Signal turns = blurred(tabulate<double>(stance.size(), turn), glitch_time / dt_);
        for (int n = 0; n < stance.size(); ++n) {
            turns[n] *= still_.both(stance.start + n) ? 0 : smoothstep(0, slowest_pivot, std::abs(turns[n]) / dt_);
        }
        return turns;
    }

    /// Of the points that will be lowest in an interval: the one that is nearest to the planted end, or else the
    /// stillest; and the one that is furthest from that.
    [[nodiscard]] std::pair<int, int> held_points(int i, const Path& normals) const {
        const auto height = [&](int site) {
            const Path& point = path_.sole[site];
            return (normals[i].dot(point[i] - path_.toe[i]) + normals[i + 1].dot(point[i + 1] - path_.toe[i + 1])) / 2;
        };
        std::vector<int> low = tabulate<int>(count(path_.sole), std::identity());
        const double lowest = height(std::ranges::min(low, {}, height));
        std::erase_if(low, [&](int site) { return height(site) > lowest + level_points; });
        const Vec3 lifted_end = (still_.heel[i] - still_.toe[i]) * path_.forward[i];
        const int pivot = std::ranges::min(low, {}, [&](int site) {
            return lifted_end.dot(path_.sole[site][i]) + glitch_time * ground_speed(path_.sole[site], i, dt_);
        });
        // A foot that is flat but for a roll that it cannot undo must not swivel either.
        const std::vector<int> held =
            still_.both(i) && low.size() < 2 ? tabulate<int>(count(path_.sole), std::identity()) : low;
        return {pivot, std::ranges::max(held, {}, [&](int site) {
                    return (path_.sole[site][i] - path_.sole[pivot][i]).squaredNorm();
                })};
    }

    /// Per frame, how high over the floor the sole is to be. One that hardly moves from its plants needs none.
    [[nodiscard]] Signal swing_clearances() const {
        Signal clearances(frames_);
        for (const FrameRange swing : runs_where(frames_, [&](int i) { return planted_[i] == 0; })) {
            for (int i = swing.start; i < swing.end; ++i) {
                const auto from = [&](int plant) {
                    const bool exists = plant >= 0 && plant < frames_;
                    return exists ? clearance_slope * horizontal(path_.toe[i] - path_.toe[plant]).norm() : INFINITY;
                };
                const bool is_upright = path_.skin[i].y() < segment_.body->underside[segment_.loop.source(i)].y();
                clearances[i] = is_upright ? std::min({sole_clearance, from(swing.start - 1), from(swing.end)}) : 0;
            }
        }
        return clearances;
    }

    const SegmentAnalysis& segment_;
    const LegPath& path_;
    const Effort& effort_;
    double dt_;
    int frames_;
    FootStillness still_;
    Flags planted_;
};

}  // namespace

bool soles_stray(const SegmentAnalysis& segment, const Body& body) {
    constexpr double unseen_speed = 0.005;  // In m/s, on the mean.
    const Stillness stillness = stillness_of(segment.holds, body.frames());
    const Signal lowest = lowest_toe(body);
    // Sums of what is over that which does not show.
    double slide = 0;
    double gap = 0;
    for (int i = 0; i < body.frames(); ++i) {
        for (int leg = 0; leg < count(body.legs) && i < body.intervals(); ++leg) {
            const LegPath& path = body.legs[leg];
            slide += stillness[leg].either(i) ? path.slide(path.toe, i, body.dt) - unseen_speed : 0;
        }
        const double height = segment.floor.leaves_heights ? 0 : lowest[i] - segment.floor.height;
        gap += segment.standing.is_on_feet[i] * (std::abs(height) - unseen_error / 2);
        if (-height > 3 * unseen_error) {
            return true;
        }
    }
    return slide > 0 || gap > 0;
}

ContactSchedule schedule_soles(const SegmentAnalysis& segment, const Body& body, const std::vector<Leg>& legs,
                               const Path& slip, const Effort& effort) {
    ContactSchedule schedule{
        .lift = tabulate<double>(body.frames(), [&](int i) { return effort.strength * segment.floor.lift[i]; })};
    for (int leg = 0; leg < count(legs); ++leg) {
        const SoleScheduler scheduler(segment, body, leg, effort);
        const Path normals = scheduler.normals(legs[leg].sole);
        std::vector<SiteSchedule>& sites = schedule.sites.emplace_back(scheduler.points(normals));
        scheduler.add_heights(sites, normals);
        // A robot has no arms, so its first parts are its knees.
        sites.insert(sites.begin(), schedule_part(segment, body, leg, slip, schedule.lift, effort));
    }
    return schedule;
}

}  // namespace footplant
