#include "footplant/core/analysis/floor.h"

#include "footplant/core/motion/curve_fit.h"

namespace footplant {
namespace {

constexpr double deepest_dip = 0.035;  ///< m that a toe joint may dip as its foot rolls. Deeper is through the floor.
constexpr double flight_clearance = 0.045;  ///< m of `toe_clearance` while no foot is planted.
constexpr double natural_error = 0.015;     ///< m by which real floors and real toes err. It is left in sound clips.
constexpr double highest_tiptoe = 0.12;     ///< m that a foot which is mostly on tiptoe may lower its heel.
constexpr double moving_floor = 0.12;  ///< m/s. Plants that all sink or rise so fast are on stairs climbed in place.

/// Per frame, the level of a leg's plant: in a swing, the lower of those before and after it.
Signal levels_under(const Terrain& terrain, int leg, int frames) {
    Signal levels(frames, std::ranges::min(terrain.footholds, {}, &Foothold::level).level);
    const Foothold* before = nullptr;
    for (const Foothold& hold : terrain.footholds) {
        if (hold.leg == leg) {
            for (int i = before != nullptr ? before->frames.end : hold.frames.start; i < hold.frames.end; ++i) {
                levels[i] = i < hold.frames.start ? std::min(before->level, hold.level) : hold.level;
            }
            before = &hold;
        }
    }
    return levels;
}

/// Per frame, how high over the floor a swinging toe is to be: more while no foot is planted, and less beside its own
/// plants. One that is slow, or goes backward as in a moonwalk, is drawn over the floor.
Signal swing_clearances(const Body& body, const std::vector<Flags>& planted, int index) {
    const LegPath& leg = body.legs[index];
    Signal clearances(body.frames());
    for (const FrameRange swing : runs_where(body.frames(), [&](int i) { return planted[index][i] == 0; })) {
        const FrameRange ends = widened(swing, 1, body.frames());
        const double time = ends.size() * body.dt;
        const Vec3 way = horizontal(leg.toe[ends.end - 1] - leg.toe[ends.start]);
        const bool steps = way.dot(unit_or(leg.foot(swing.start), Vec3::Zero())) < way.norm() / 2 &&
                           way.norm() > time * resting_speed && time < 1.5 * stride_time;
        for (int i = swing.start; i < swing.end && steps; ++i) {
            const auto from = [&](int end) {
                return planted[index][end] != 0 ? horizontal(leg.toe[i] - leg.toe[end]).norm() : INFINITY;
            };
            const bool stands = std::ranges::any_of(planted, [&](const Flags& foot) { return foot[i] != 0; });
            clearances[i] = std::min({stands ? toe_clearance : flight_clearance, from(ends.start), from(ends.end - 1)});
        }
    }
    return clearances;
}

/// The parts of a Floor that follow from its levels. Heights are those of the body without its wander.
struct FloorFit {
    const SupportEstimate& support;
    const Signal& flat_toes;  ///< By leg.
    std::optional<double> file_floor;
    const Flags& held;
    Floor& floor;
    std::vector<Signal> levels;  ///< By leg.
    const Body& body = *support.still;
    const Damage& damage = support.damage;
    int frames = body.frames();
    /// What one pass has let stand, a second must not take up.
    double natural = floor.flattens ? 0 : natural_error * (damage.is_exact ? 2.5 : 1 - damage.roughness);

    /// The height that a toe should have at `point` when it is planted.
    [[nodiscard]] double surface(int leg, int i, const Vec3& point) const {
        return levels[leg][i] + support.terrain.clearances[leg] + (floor.flattens ? 0 : floor.gradient.dot(point));
    }
    /// The height under which its skin is in the floor. The file's floor is surer than the toes, if they stand on that.
    [[nodiscard]] double skin_floor(int leg, int i) const {
        const double own = surface(leg, i, body.legs[leg].toe[i]) - flat_toes[leg];
        return std::abs(file_floor.value_or(own) - own) < near_zero ? file_floor.value_or(own) : own;
    }

    [[nodiscard]] double lift(int i) const { return floor.lift[i] + support.wander.at(i).y(); }

    /// How far a toe floats. One that is raised does not while its heel, or any of its skin, is down.
    [[nodiscard]] double error(int leg, int i) const {
        const LegPath& path = body.legs[leg];
        const double own = path.toe[i].y() - surface(leg, i, path.toe[i]);
        const double raised = support.features.feet[leg].flat_heel - path.foot(i).y() - natural_error;
        const double most = path.skin.empty() ? INFINITY : path.skin[i].y() - skin_floor(leg, i);
        return std::min(own, std::max(std::min(own - std::max(raised, 0.0) * (1 - damage.coarseness), most), 0.0));
    }

    /// It takes out the wander's rise and, unless it is natural, the smooth curve through the errors of planted feet.
    void find_lift() {
        Signal shared(frames);
        for (int round = 0; round < (floor.flattens ? 1 : 3); ++round) {
            CurveFit<double> fit(frames);
            fit.add_smoothness(smooth_time / body.dt, smooth_time / body.dt);
            for (int i = 0; i < frames; ++i) {
                fit.add_value(i, -support.wander.at(i).y(), held[i] != 0 ? 1e6 : 0);
                if (i + 1 < frames && support.features.held[i] != 0) {
                    fit.add_difference(i, 0, 1e6);
                }
                for (int leg = 0; leg < count(levels); ++leg) {
                    // A foot that disagrees loses its weight, but no toe is under the floor, planted or not.
                    const double apart = round == 0 ? 0 : (error(leg, i) - shared[i]) / natural_error;
                    const double firm = support.terrain.firmness[leg][i] / (1 + square(apart));
                    fit.add_value(i, error(leg, i),
                                  std::max(firm, damage.coarseness * smoothstep(0, 1, -apart) *
                                                     (1 - support.posture.lies[leg][i])));
                }
            }
            shared = std::move(fit).solve();
        }
        const Signal power =
            smoothed(tabulate<double>(frames, [&](int i) { return square(shared[i]); }), stride_time / body.dt, 0);
        const double unseen = support.terrain.drifts || support.wander.floats ? 0 : natural;
        for (int i = 0; i < frames; ++i) {
            const double share = smoothstep(square(0.75 * unseen), square(1.25 * unseen) + 1e-9, power[i]);
            floor.lift[i] = held[i] != 0 ? 0 : -share * shared[i] - support.wander.at(i).y();
        }
    }

    /// How far the leg should raise its `plants` for them to float by no more than is natural, or not at all if they
    /// slide: each as a whole, and the rougher the clip, the more frame by frame. One that is far above the rest may
    /// stand on something.
    [[nodiscard]] Signal settle_of(int leg, const Plants& plants) const {
        const Signal& firmness = support.terrain.firmness[leg];
        const double doubt = damage.is_keyed || support.is_placed ? 0 : damage.slide;
        const double allowed = natural * (1 - doubt);
        const auto floats = [&](int i) { return error(leg, i) + lift(i); };
        Signal settle(frames);
        for (const Plant& plant : plants) {
            const auto weighted = [&](int i) { return firmness[plant.start + i] * floats(plant.start + i); };
            const double mean =
                sum_over(tabulate<double>(plant.size(), weighted), {0, plant.size()}) / sum_over(firmness, plant);
            for (int i = plant.start; i < plant.end && (floor.flattens || mean < 3 * natural_error); ++i) {
                // A foot that is landing or leaving keeps the height that it has over its plant.
                const double rests =
                    floats(i) > mean && plant.size() < frames ? std::max(firmness[i], damage.coarseness) : 1;
                const double own =
                    std::lerp(mean, floats(i), floor.flattens ? 1 : std::max(damage.roughness, doubt / 2) * rests);
                settle[i] = std::min(std::clamp(own, -allowed, allowed) - own, floor.flattens ? INFINITY : near_floor);
            }
        }
        return settle;
    }

    [[nodiscard]] LegFloor leg_floor(int leg, const Signal& settle, const Signal& clearances) const {
        const LegPath& path = body.legs[leg];
        // That of a point which rests `over` the toe. It passes under nearly all of the planted frames, by `most_give`
        // at most, so that their noise is not taken for depth.
        const auto floor_of = [&](const Path& point, double over, double most_give) {
            std::vector<Weighted> gaps;
            for (int i = 0; i < frames; i += 1 + frames / 4000) {
                const double height = point[i].y() + lift(i) + settle[i];
                gaps.push_back({height - surface(leg, i, point[i]), support.terrain.firmness[leg][i]});
            }
            const double height = std::clamp(quantile(std::move(gaps), 0.05), over - most_give, over);
            return tabulate<double>(frames, [&](int i) { return surface(leg, i, point[i]) + height; });
        };
        LegFloor under{floor_of(path.toe, 0, 0), floor_of(path.toe, 0, deepest_dip),
                       floor_of(path.heel, support.features.feet[leg].flat_heel, highest_tiptoe),
                       floor_of(path.tip, 0, highest_tiptoe), settle};
        for (int i = 0; i < frames; ++i) {
            const auto up_to = [&](double height, bool is_wanted) {
                const double depth = under.stand[i] + height - path.toe[i].y() - lift(i);
                return is_wanted && !floor.leaves_heights && held[i] + support.posture.lies[leg][i] == 0
                           ? std::min(depth, near_floor)
                           : -INFINITY;
            };
            const double as_deep = std::min(under.toe[i] - path.toe[i].y() - lift(i), -floor.lift[i]);
            under.lowest.push_back(std::max(as_deep, up_to(-deepest_dip * (1 - damage.coarseness), !damage.is_exact)));
            under.cleared.push_back(std::max(under.lowest[i], up_to(clearances[i], clearances[i] > 0)));
        }
        under.skin = tabulate<double>(count(path.skin), [&](int i) { return skin_floor(leg, i); });
        return under;
    }
};

}  // namespace

Floor fit_floor(const SupportEstimate& support, const TakeContext& context, FloorMode mode, double height,
                const Flags& held, Motion motion) {
    const Contacts contacts = without_lying(support.holds, support.posture);
    const int frames = support.still->frames();
    Terrain terrain{support.terrain.footholds};
    Floor floor{.lift = Signal(frames), .gradient = support.terrain.gradient};
    if (terrain.footholds.empty()) {
        // No foot shows where the floor is, but other parts may show that the body floats.
        for (int i = 0; i < frames && has_any(support.rests) && mode != FloorMode::none; ++i) {
            floor.lift[i] = held[i] != 0 ? 0 : -support.wander.at(i).y();
        }
        return floor;
    }
    const double slope_at_start = floor.gradient.dot(terrain.footholds.front().place);
    floor.height = mode == FloorMode::fixed ? height : support.terrain.main_level + slope_at_start;
    floor.flattens = mode == FloorMode::flat || mode == FloorMode::fixed;
    for (Foothold& hold : terrain.footholds) {
        hold.level = floor.flattens ? floor.height : hold.level;
        floor.levels.push_back(hold.level + (floor.flattens ? 0 : slope_at_start));
    }
    std::ranges::sort(floor.levels);
    const auto same = [](double low, double high) { return high - low < height_noise; };
    floor.levels.erase(std::unique(floor.levels.begin(), floor.levels.end(), same), floor.levels.end());
    const double rise = quantile(frames - 1, 0.5, [&](int i) { return support.ground.slip[i].y(); });
    const bool climbs_in_place = !floor.flattens && motion != Motion::travelling && std::abs(rise) > moving_floor;
    floor.leaves_heights = mode == FloorMode::none || climbs_in_place;

    FloorFit fit{support,
                 context.flat_toes,
                 mode == FloorMode::fixed ? std::nullopt : context.floor,
                 held,
                 floor,
                 tabulate<Signal>(count(contacts), [&](int leg) { return levels_under(terrain, leg, frames); })};
    if (!floor.leaves_heights) {
        fit.find_lift();
    }
    const auto planted =
        tabulate<Flags>(count(contacts), [&](int leg) { return planted_frames(contacts[leg], frames); });
    const bool settles = !floor.leaves_heights && (floor.flattens || !support.damage.is_cleaned());
    for (int leg = 0; leg < count(contacts); ++leg) {
        const Signal settle = fit.settle_of(leg, settles ? contacts[leg].toe : Plants());
        floor.legs.push_back(fit.leg_floor(leg, settle, swing_clearances(*support.still, planted, leg)));
    }
    return floor;
}

}  // namespace footplant
