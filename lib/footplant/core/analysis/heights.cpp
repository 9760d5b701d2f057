#include "footplant/core/analysis/heights.h"

namespace footplant {
namespace {

// What a foot of sound capture does vertically is mostly true, and fighting it bends the knee. These are the shares of
// a damaged clip's steadiness and sureness that it gets.
constexpr double sound_steadiness = 0.01;
constexpr double sound_sureness = 0.04;
/// The sureness of a toe that swings.
constexpr double swing_sureness = 0.006;
/// A heel's share of its toe's steadiness and sureness. It is what gives way when a knee must be spared.
constexpr double heel_share = 0.4;
/// In seconds: a swinging toe clears the lowest plant that is this near, as the measure `skate` has it.
constexpr double plants_nearby = 0.5;
/// In seconds, over which a toe that leaves its own plant comes under that rule.
constexpr double leaving_time = 0.05;

/// Per frame, the height of the lowest planted toe nearby: in the input, and once it is lifted and settled.
struct LowestPlants {
    Signal before;
    Signal after;
};

/// The slope that is to be taken out.
Vec3 tilt_of(const Floor& floor) {
    return floor.flattens ? floor.gradient : Vec3::Zero();
}

LowestPlants lowest_plants(const Body& body, const Floor& floor) {
    Signal before(body.frames(), INFINITY);
    Signal after = before;
    for (int leg = 0; leg < count(floor.legs); ++leg) {
        const LegFloor& under = floor.legs[leg];
        for (int i = 0; i < body.frames(); ++i) {
            if (const Vec3& toe = body.legs[leg].toe[i]; under.firmness[i] > 0) {
                before[i] = std::min(before[i], toe.y() - tilt_of(floor).dot(toe));
                after[i] = std::min(after[i], toe.y() + floor.lift[i] + std::max(under.settle[i], under.lowest[i]));
            }
        }
    }
    const int radius = frames_in(plants_nearby, body.dt);
    return {running_minimum(before, radius), running_minimum(after, radius)};
}

class FootHeights {
public:
    FootHeights(const SegmentAnalysis& segment, const Body& body, int leg, const FootStillness& still,
                const Effort& effort)
        : floor_(segment.floor),
          under_(floor_.legs[leg]),
          damage_(segment.damage),
          path_(body.legs[leg]),
          still_(still),
          effort_(effort),
          overall_(effort.overall()),
          dt_(body.dt),
          frames_(body.frames()) {}

    void add_heights(FootSchedule& foot) const {
        const double standing = is_keyed_level() ? 1 : std::lerp(sound_sureness, 1, damage_.slide);
        for (int i = 0; i < frames_; ++i) {
            const double rise = lift(i) + share(i) * under_.settle[i];
            const bool heel_rests = count_set(still_.heel, {i - 1, i + 1}) > 0;
            const bool stands = heel_rests || count_set(still_.toe, {i - 1, i + 1}) > 0;
            foot.toe.height.push_back(path_.toe[i].y() + rise);
            foot.toe.sureness.push_back(stands || floor_.leaves_heights ? standing : swing_sureness);
            // The pitch of a foot that was keyed is meant.
            if (damage_.is_keyed) {
                foot.heel.height.push_back(path_.heel[i].y() + rise - share(i) * tilt_of(floor_).dot(path_.foot(i)));
                foot.heel.sureness.push_back(heel_rests ? heel_share * standing : 0);
            }
        }
    }

    /// The heel and the tip go no deeper than they began. A toe that swings keeps its clearance as the plants come up.
    void add_floors(FootSchedule& foot, const LowestPlants& lowest) const {
        const FloorOptions options;
        const Signal planted =
            blurred(tabulate<double>(frames_, [&](int i) { return under_.firmness[i] > 0; }), leaving_time / dt_);
        for (int i = 0; i < frames_; ++i) {
            const Vec3& toe = path_.toe[i];
            double least = std::lerp(under_.lowest[i], under_.cleared[i], damage_.dragging);
            if (std::isfinite(lowest.before[i]) && !floor_.leaves_heights) {
                const double clearance =
                    std::min(toe.y() - tilt_of(floor_).dot(toe) - lowest.before[i], options.clearance);
                // Beside its own plant it gets no more than that allows, unless all plants are put on one level.
                const bool is_level = floor_.flattens && under_.firmness[i] == 0;
                const double most = is_level ? INFINITY
                                             : std::lerp(std::max(options.furthest_raise, under_.cleared[i]),
                                                         under_.cleared[i], std::min(2 * planted[i], 1.0));
                least = std::max(least, std::min(lowest.after[i] + clearance - toe.y() - floor_.lift[i], most));
            }
            foot.toe.least_rise.push_back(lift(i) + std::min(least, share(i) * least));
            foot.heel.least_rise.push_back(std::min(under_.heel[i] - path_.heel[i].y(), 0.0));
            foot.tip.least_rise.push_back(std::min(under_.tip[i] - path_.tip[i].y(), 0.0));
        }
    }

    /// Where the clip is rough, or its floor is given, all of a planted toe's rise is an error. Otherwise it is only
    /// what both the toe and the heel do, since one of them alone moves as the foot rolls.
    void add_steadiness(FootSchedule& foot) const {
        const double roughness = floor_.flattens ? 1 : floor_.roughness;
        const double doubt = std::lerp(sound_steadiness, 1, damage_.slide);
        for (int i = 0; i + 1 < frames_; ++i) {
            const double firmness = std::lerp(std::min(under_.firmness[i], under_.firmness[i + 1]), 1, roughness);
            const bool slides = still_.toe[i] != 0 && ground_speed(path_.toe, i, dt_) >= exact_speed;
            foot.toe.steadiness.push_back(slides ? firmness * doubt : 0);
            foot.heel.steadiness.push_back(
                slides && still_.heel[i] != 0 ? heel_share * floor_.roughness * firmness * doubt : 0);
            const double toe = path_.toe[i + 1].y() - path_.toe[i].y() + lift(i + 1) - lift(i);
            const double heel = path_.heel[i + 1].y() - path_.heel[i].y() + lift(i + 1) - lift(i);
            const double shared = std::clamp(toe, std::min(heel, 0.0), std::max(heel, 0.0));
            const double left = toe + std::lerp(-shared, under_.settle[i + 1] - under_.settle[i], roughness);
            foot.toe.anchor[i + 1].y() = foot.toe.anchor[i].y() + std::lerp(toe, left, share(i));
            foot.heel.anchor[i + 1].y() = foot.heel.anchor[i].y() + std::lerp(heel, left, share(i));
        }
    }

private:
    [[nodiscard]] double share(int frame) const { return effort_.strength * effort_.levelling[frame]; }
    [[nodiscard]] double lift(int frame) const { return overall_ * floor_.lift[frame]; }

    /// Whether the toe was keyed to one height for most of the time that it is planted. Any change of that would show.
    [[nodiscard]] bool is_keyed_level() const {
        int level = 0;
        for (int i = 0; i + 1 < frames_; ++i) {
            level +=
                still_.toe[i] != 0 && std::abs(path_.toe[i + 1].y() - path_.toe[i].y()) < exact_speed * dt_ ? 1 : 0;
        }
        return 3 * level > 2 * count_set(still_.toe, {0, frames_});
    }

    const Floor& floor_;
    const LegFloor& under_;
    const Damage& damage_;
    const LegPath& path_;
    const FootStillness& still_;
    const Effort& effort_;
    double overall_;
    double dt_;
    int frames_;
};

}  // namespace

void schedule_heights(std::vector<FootSchedule>& feet, const SegmentAnalysis& segment, const Body& body,
                      const Stillness& stillness, const Effort& effort) {
    const LowestPlants lowest = lowest_plants(body, segment.floor);
    for (int leg = 0; leg < count(feet); ++leg) {
        const FootHeights heights(segment, body, leg, stillness[leg], effort);
        heights.add_heights(feet[leg]);
        heights.add_floors(feet[leg], lowest);
        if (!segment.floor.leaves_heights) {
            heights.add_steadiness(feet[leg]);
        }
    }
}

}  // namespace footplant
