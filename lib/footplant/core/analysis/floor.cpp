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

/// What takes out the wander's rise and, beyond what is `natural`, the smooth curve through the `errors` of the planted
/// feet. It is zero in `held` frames, and level in a held pose. If it is `robust`, a foot that disagrees loses weight.
Signal lift_of(const SupportEstimate& support, const std::vector<Signal>& errors, const Flags& held, double natural,
               bool robust, double coarseness) {
    const double dt = support.still->dt;
    const int frames = count(held);
    Signal shared(frames);
    for (int round = 0; round < (robust ? 3 : 1); ++round) {
        CurveFit<double> fit(frames);
        fit.add_smoothness(smooth_time / dt, smooth_time / dt);
        for (int i = 0; i < frames; ++i) {
            fit.add_value(i, -support.wander.at(i).y(), held[i] != 0 ? 1e6 : 0);
            if (i + 1 < frames && support.features.held[i] != 0) {
                fit.add_difference(i, 0, 1e6);
            }
            for (int leg = 0; leg < count(errors); ++leg) {
                const double apart = round == 0 ? 0 : (errors[leg][i] - shared[i]) / natural_error;
                // No toe is under the floor, planted or not.
                const double sunk = round > 0 ? coarseness * smoothstep(0, natural_error, -natural_error * apart) : 0;
                fit.add_value(i, errors[leg][i],
                              std::max(sunk, support.terrain.firmness[leg][i] / (1 + square(apart))));
            }
        }
        shared = std::move(fit).solve();
    }
    CurveFit<double> fit(frames);
    fit.add_smoothness(stride_time / dt, 0);
    for (int i = 0; i < frames; ++i) {
        fit.add_value(i, square(shared[i]), 1);
    }
    const Signal power = std::move(fit).solve();
    return tabulate<double>(frames, [&](int i) {
        const double share = smoothstep(square(0.75 * natural), square(1.25 * natural) + 1e-9, power[i]);
        return held[i] != 0 ? 0 : -share * shared[i] - support.wander.at(i).y();
    });
}

/// Per frame, how high over the floor a swinging toe is to be: more while no foot is planted, and less beside its own
/// plants. One that is slow, or goes backward as in a moonwalk, is drawn over the floor.
Signal swing_clearances(const LegPath& leg, const Flags& planted, const Flags& supported, double dt) {
    const int frames = count(planted);
    Signal clearances(frames);
    for (const FrameRange swing : runs_where(frames, [&](int i) { return planted[i] == 0; })) {
        const FrameRange ends = widened(swing, 1, frames);
        const Vec3 way = horizontal(leg.toe[ends.end - 1] - leg.toe[ends.start]);
        const bool steps = way.dot(unit_or(leg.foot(swing.start), Vec3::Zero())) < way.norm() / 2 &&
                           way.norm() > ends.size() * dt * resting_speed && ends.size() * dt < 1.5 * stride_time;
        for (int i = swing.start; i < swing.end && steps; ++i) {
            const auto from = [&](int end) {
                return planted[end] != 0 ? horizontal(leg.toe[i] - leg.toe[end]).norm() : INFINITY;
            };
            clearances[i] =
                std::min({supported[i] != 0 ? toe_clearance : flight_clearance, from(ends.start), from(ends.end - 1)});
        }
    }
    return clearances;
}

/// Asks the leg to take out of a plant what it `floats` by beyond `natural`: its mean, or by the share `roughness` that
/// of each frame. A foot that is far above the rest may stand on something, unless the floor `flattens`.
void settle(LegFloor& under, FrameRange plant, const Signal& floats, bool flattens, double natural, double roughness,
            double ends) {
    const double* firmness = &under.firmness[plant.start];
    const double off = std::inner_product(firmness, firmness + plant.size(), &floats[plant.start], 0.0) /
                       sum_over(under.firmness, plant);
    for (int i = plant.start; i < plant.end && (flattens || off < 3 * natural_error); ++i) {
        const double own = std::lerp(off, floats[i],
                                     flattens ? 1
                                              : roughness * (floats[i] > off && plant.size() < count(floats)
                                                                 ? std::lerp(under.firmness[i], 1, ends)
                                                                 : 1));
        under.settle[i] = std::min(std::clamp(own, -natural, natural) - own, flattens ? INFINITY : near_floor);
    }
}

}  // namespace

Floor fit_floor(const SupportEstimate& support, const Contacts& contacts, const FloorRequest& request) {
    const Body& body = *support.still;
    const Damage& damage = support.damage;
    const int frames = body.frames();
    Terrain terrain = support.terrain;
    Floor floor{.lift = Signal(frames), .gradient = terrain.gradient};
    if (terrain.footholds.empty()) {
        return floor;
    }
    const double slope_at_start = terrain.gradient.dot(terrain.footholds.front().place);
    floor.height = request.mode == FloorMode::fixed ? request.height : terrain.main_level + slope_at_start;
    floor.flattens = request.mode == FloorMode::flat || request.mode == FloorMode::fixed;
    const Vec3 gradient = floor.flattens ? Vec3::Zero() : terrain.gradient;
    for (Foothold& hold : terrain.footholds) {
        hold.level = floor.flattens ? floor.height : hold.level;
        floor.levels.push_back(hold.level + (floor.flattens ? 0 : slope_at_start));
    }
    std::ranges::sort(floor.levels);
    const auto same = [](double low, double high) { return high - low < height_noise; };
    floor.levels.erase(std::unique(floor.levels.begin(), floor.levels.end(), same), floor.levels.end());
    const double rise = quantile(frames - 1, 0.5, [&](int i) { return support.ground.slip[i].y(); });
    floor.leaves_heights =
        request.mode == FloorMode::none || (!floor.flattens && !request.travels && std::abs(rise) > moving_floor);

    const Signal clearances = terrain.clearances;
    std::vector<Signal> levels;
    std::vector<Signal> errors;
    std::vector<Flags> planted;
    Flags supported(frames);
    for (int leg = 0; leg < count(body.legs); ++leg) {
        const LegPath& path = body.legs[leg];
        levels.push_back(levels_under(terrain, leg, frames));
        std::ranges::for_each(levels.back(), [&](double& level) { level += clearances[leg]; });
        errors.push_back(tabulate<double>(frames, [&](int i) {
            // A raised toe does not float while its heel is down.
            const double own = path.toe[i].y() - levels[leg][i] - gradient.dot(path.toe[i]);
            const double raised = support.features.feet[leg].flat_heel - path.foot(i).y() - natural_error;
            return std::min(own, std::max(own - std::max(raised, 0.0), 0.0));
        }));
        planted.push_back(planted_frames(contacts[leg].toe, frames));
        std::ranges::for_each(contacts[leg].heel, [&](const Plant& plant) { fill(planted.back(), plant, true); });
        std::ranges::transform(supported, planted.back(), supported.begin(), std::bit_or());
    }
    // What one pass has let stand, a second must not take up.
    const double natural = floor.flattens ? 0 : natural_error * (damage.is_exact ? 2.2 : 1 - damage.roughness);
    if (!floor.leaves_heights) {
        floor.lift = lift_of(support, errors, request.held, terrain.drifts || support.wander.floats ? 0 : natural,
                             !floor.flattens, damage.coarseness);
    }
    for (int leg = 0; leg < count(body.legs); ++leg) {
        const LegPath& path = body.legs[leg];
        const Signal& firmness = terrain.firmness[leg];
        // Of the body without its wander.
        const auto lift = [&](int i) { return floor.lift[i] + support.wander.at(i).y(); };
        // It passes under nearly all of the planted frames, so that their noise is not taken for depth.
        const auto surface = [&](const Path& point, double rest, double most_give) {
            const auto height = [&](int i) { return levels[leg][i] + gradient.dot(point[i]) + rest; };
            std::vector<Weighted> gaps;
            for (int i = 0; i < frames && most_give > 0; i += 1 + frames / 4000) {
                gaps.push_back({point[i].y() + lift(i) - height(i), firmness[i]});
            }
            const double give = std::clamp(quantile(std::move(gaps), 0.05), -most_give, 0.0);
            return tabulate<double>(frames, [&](int i) { return height(i) + give; });
        };
        LegFloor& under = floor.legs.emplace_back(
            LegFloor{surface(path.toe, 0, 0), surface(path.toe, 0, deepest_dip),
                     surface(path.heel, support.features.feet[leg].flat_heel, highest_tiptoe),
                     surface(path.tip, 0, highest_tiptoe), Signal(frames), Signal(frames), Signal(frames), firmness});
        const Signal swings = swing_clearances(path, planted[leg], supported, body.dt);
        for (int i = 0; i < frames; ++i) {
            const double depth = under.stand[i] - path.toe[i].y() - lift(i);
            const bool is_free = !floor.leaves_heights && request.held[i] == 0;
            under.lowest[i] = std::max(std::min(under.toe[i] - path.toe[i].y() - lift(i), -floor.lift[i]),
                                       is_free && !damage.is_exact
                                           ? std::min(depth - deepest_dip * (1 - damage.coarseness), near_floor)
                                           : -INFINITY);
            under.cleared[i] = std::max(under.lowest[i],
                                        is_free && swings[i] > 0 ? std::min(depth + swings[i], near_floor) : -INFINITY);
        }
        const Signal floats = tabulate<double>(frames, [&](int i) { return errors[leg][i] + lift(i); });
        for (const Plant& plant :
             !floor.leaves_heights && (floor.flattens || !damage.is_cleaned()) ? contacts[leg].toe : Plants()) {
            settle(under, plant, floats, floor.flattens, natural, damage.roughness, damage.coarseness);
        }
    }
    return floor;
}

}  // namespace footplant
