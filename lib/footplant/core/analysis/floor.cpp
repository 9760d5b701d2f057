#include "footplant/core/analysis/floor.h"

#include "footplant/core/motion/curve_fit.h"

namespace footplant {
namespace {

/// Per frame, the height of a leg's planted toe, less the slope: in a swing, the lower of those before and after it.
Signal levels_under(const Terrain& terrain, int leg, int frames) {
    Signal levels(frames, terrain.levels.front() + terrain.biases[leg]);
    const Foothold* before = nullptr;
    for (const Foothold& hold : terrain.footholds) {
        if (hold.leg != leg) {
            continue;
        }
        for (int frame = before != nullptr ? before->frames.end : hold.frames.start; frame < hold.frames.end; ++frame) {
            levels[frame] =
                terrain.biases[leg] + (frame < hold.frames.start ? std::min(before->level, hold.level) : hold.level);
        }
        before = &hold;
    }
    return levels;
}

/// The smooth curve through what the planted feet float by: zero in `held` frames, and level in `frozen` intervals. If
/// it is `robust`, a foot that disagrees loses its weight.
Signal shared_error(const std::vector<Signal>& errors, const std::vector<Signal>& firmness, const Flags& held,
                    const Flags& frozen, bool robust, double dt, const FloorOptions& options) {
    Signal shared(held.size());
    for (int round = 0; round < (robust ? 3 : 1); ++round) {
        CurveFit<double> fit(count(held));
        fit.add_smoothness(0.8 * options.lift_time / dt, 1.3 * options.lift_time / dt);
        for (int frame = 0; frame < count(held); ++frame) {
            fit.add_value(frame, 0, held[frame] != 0 ? 1e6 : 0);
            if (frame < count(frozen) && frozen[frame] != 0) {
                fit.add_difference(frame, 0, 1e6);
            }
            for (int leg = 0; leg < count(errors); ++leg) {
                const double apart = round == 0 ? 0 : (errors[leg][frame] - shared[frame]) / options.natural_error;
                fit.add_value(frame, errors[leg][frame], firmness[leg][frame] / (1 + square(apart)));
            }
        }
        shared = std::move(fit).solve();
    }
    return shared;
}

/// What of `error` is beyond `natural`, judged by its power over about a second.
Signal beyond_natural(Signal error, double natural, double dt) {
    CurveFit<double> fit(count(error));
    fit.add_smoothness(1 / dt, 0);
    for (int frame = 0; frame < count(error); ++frame) {
        fit.add_value(frame, square(error[frame]), 1);
    }
    const Signal power = std::move(fit).solve();
    for (int frame = 0; frame < count(error); ++frame) {
        error[frame] *= smoothstep(square(0.75 * natural), square(1.25 * natural) + 1e-9, power[frame]);
    }
    return error;
}

/// Per frame, how high over the floor a swinging toe is to be. One that goes backward may be in a moonwalk.
Signal swing_clearances(const Body& body, const Contacts& contacts, int index, const FloorOptions& options) {
    const LegPath& leg = body.legs[index];
    const double dt = body.dt;
    const int frames = body.frames();
    Flags planted(frames);
    Flags supported(frames);
    for (int other = 0; other < count(contacts); ++other) {
        for (const Plants* plants : {&contacts[other].toe, &contacts[other].heel}) {
            for (const Plant& plant : *plants) {
                fill(supported, plant, true);
                fill(other == index ? planted : supported, plant, true);
            }
        }
    }
    Signal clearances(frames);
    for (const FrameRange swing : runs_where(frames, [&](int i) { return planted[i] == 0; })) {
        const FrameRange ends = widened(swing, 1, frames);
        const Vec3 way = horizontal(leg.toe[ends.end - 1] - leg.toe[ends.start]);
        const bool steps = way.dot(unit_or(leg.foot(swing.start), Vec3::Zero())) < way.norm() / 2 &&
                           way.norm() > ends.size() * dt * options.slowest_swing;
        for (int i = swing.start; i < swing.end && steps && ends.size() * dt < options.longest_swing; ++i) {
            const auto from = [&](int end) {
                return planted[end] != 0 ? horizontal(leg.toe[i] - leg.toe[end]).norm() : INFINITY;
            };
            const double apart = std::min(from(ends.start), from(ends.end - 1));
            clearances[i] =
                std::min(supported[i] != 0 ? options.clearance : options.flight_clearance, options.climb * apart);
        }
    }
    return clearances;
}

void flatten(Terrain& terrain, const Body& body, double height) {
    terrain.gradient = Vec3::Zero();
    terrain.levels = {height};
    terrain.biases = toe_clearances(body);
    std::ranges::for_each(terrain.footholds, [&](Foothold& hold) { hold.level = height; });
}

/// The surfaces pass under nearly all of the planted frames, so that their noise is not taken for depth.
LegFloor leg_floor(const LegPath& leg, const Signal& levels, const Vec3& gradient, const Signal& lift, Signal firmness,
                   double flat_heel, const FloorOptions& options) {
    const auto surface = [&](const Path& point, double rest, double most_give) {
        Signal heights =
            tabulate<double>(count(levels), [&](int i) { return levels[i] + gradient.dot(point[i]) + rest; });
        std::vector<Weighted> gaps;
        for (int i = 0; i < count(levels) && most_give > 0; i += 1 + count(levels) / 4000) {
            gaps.push_back({point[i].y() + lift[i] - heights[i], firmness[i]});
        }
        const double give = std::clamp(quantile(std::move(gaps), 0.05), -most_give, 0.0);
        std::ranges::for_each(heights, [&](double& height) { height += give; });
        return heights;
    };
    LegFloor floor{surface(leg.toe, 0, 0), surface(leg.toe, 0, options.deepest_dip),
                   surface(leg.heel, flat_heel, options.highest_tiptoe), surface(leg.tip, 0, options.highest_tiptoe),
                   Signal(levels.size())};
    floor.lowest =
        tabulate<double>(count(levels), [&](int i) { return std::min(floor.toe[i] - leg.toe[i].y(), 0.0) - lift[i]; });
    floor.cleared = floor.lowest;
    floor.firmness = std::move(firmness);
    return floor;
}

/// Per frame, how far the whole body has dropped or risen with its planted feet, too fast for a smooth lift to follow.
/// Empty for none, and for more than an error would be: that is a lift, or stairs that are climbed in place.
Signal sudden_float(const Body& body, const Contacts& contacts, const FloorOptions& options) {
    const Stillness stillness = stillness_of(contacts, body.frames());
    const auto rise = [](const Path& path, int i) { return path[i + 1].y() - path[i].y(); };
    Signal heights(body.frames());
    for (const double sign : {1, -1}) {
        const Signal shared = tabulate<double>(body.intervals(), [&](int i) {
            double least = INFINITY;
            for (int leg = 0; leg < count(body.legs); ++leg) {
                least = stillness[leg].toe[i] != 0 ? std::min(least, sign * rise(body.legs[leg].toe, i)) : least;
            }
            return std::isfinite(least) ? least : 0;
        });
        for (const FrameRange run : runs_where(count(shared), [&](int i) { return shared[i] > 1e-4 * body.dt; })) {
            const double total = sum_over(shared, run);
            const bool counts = total > std::max(options.least_drop, options.moving_floor * run.size() * body.dt) &&
                                2 * sign * (body.pelvis[run.end] - body.pelvis[run.start]).y() > total;
            for (int i = run.start; i < run.end && counts; ++i) {
                heights[i + 1] = sign * shared[i];
            }
        }
    }
    std::partial_sum(heights.begin(), heights.end(), heights.begin());
    const double range = std::ranges::max(heights) - std::ranges::min(heights);
    std::ranges::for_each(heights, [usual = quantile(heights, 0.5)](double& height) { height -= usual; });
    return range > 0 && range < 2 * options.least_drop ? heights : Signal();
}

/// Asks the leg to take out of a plant what it `floats` by beyond `natural`.
void settle(LegFloor& under, FrameRange plant, const Signal& floats, const Floor& floor, double natural, double dt,
            const FloorOptions& options) {
    const Signal& firmness = under.firmness;
    const double off =
        std::inner_product(&floats[plant.start], &floats[plant.start] + plant.size(), &firmness[plant.start], 0.0) /
        sum_over(firmness, plant);
    // A foot that is far above the rest may stand on something. None stands below them.
    for (int i = plant.start; i < plant.end && (floor.flattens || off < 3 * options.natural_error); ++i) {
        // A foot that is landing or leaving keeps the height that it has over its plant.
        const bool is_end =
            std::min(i - plant.start, plant.end - 1 - i) * dt < 2 * options.lift_time && plant.size() < count(floats);
        const double shape = is_end && floats[i] > off ? firmness[i] : 1;
        const double own = std::lerp(off, floats[i], floor.flattens ? 1 : shape * floor.roughness);
        under.settle[i] =
            std::min(std::clamp(own, -natural, natural) - own, floor.flattens ? INFINITY : options.furthest_raise);
    }
}

/// Asks the leg to raise a toe that is through the floor, and works out what its `clearances` would take.
void bring_up(LegFloor& under, const Path& toe, const Signal& lift, const Signal& clearances,
              const FloorRequest& request, const FloorOptions& options) {
    for (int i = 0; i < count(toe); ++i) {
        if (request.held[i] != 0) {
            continue;
        }
        const double depth = under.stand[i] - toe[i].y() - lift[i];
        if (!request.damage.is_exact) {
            under.lowest[i] = std::max(under.lowest[i], std::min(depth - options.deepest_dip, options.furthest_raise));
        }
        under.cleared[i] = std::max(
            under.lowest[i], clearances[i] > 0 ? std::min(depth + clearances[i], options.furthest_raise) : -INFINITY);
    }
}

Floor fit_smoothly(const Body& body, const ContactFeatures& features, const Contacts& contacts,
                   const FloorRequest& request, const FloorOptions& options) {
    const int legs = count(body.legs);
    const auto firmness =
        tabulate<Signal>(legs, [&](int leg) { return firmness_of(features.feet[leg], contacts[leg].toe); });
    Terrain terrain = find_terrain(body, features, contacts, firmness);
    Floor floor{.lift = Signal(body.frames()),
                .gradient = terrain.gradient,
                .roughness = request.damage.roughness,
                .leans = terrain.leans,
                .leaves_heights = true};
    if (terrain.footholds.empty()) {
        return floor;
    }
    const double slope_at_start = terrain.gradient.dot(terrain.footholds.front().place);
    floor.height = request.mode == FloorMode::fixed ? request.height : terrain.main_level + slope_at_start;
    floor.flattens = request.mode == FloorMode::flat || request.mode == FloorMode::fixed;
    if (floor.flattens) {
        flatten(terrain, body, floor.height);
    }
    floor.levels = tabulate<double>(count(terrain.levels),
                                    [&](int i) { return terrain.levels[i] + (floor.flattens ? 0 : slope_at_start); });
    const auto rises = tabulate<Weighted>(count(terrain.footholds), [&](int i) {
        return Weighted{terrain.footholds[i].rise, terrain.footholds[i].weight};
    });
    floor.leaves_heights = request.mode == FloorMode::none || (!floor.flattens && !request.travels &&
                                                               std::abs(quantile(rises, 0.5)) > options.moving_floor);

    const auto levels = tabulate<Signal>(legs, [&](int leg) { return levels_under(terrain, leg, body.frames()); });
    const auto errors = tabulate<Signal>(legs, [&](int leg) {
        const LegPath& path = body.legs[leg];
        return tabulate<double>(body.frames(), [&](int i) {
            // A raised toe does not float while its heel is down.
            const double own = path.toe[i].y() - levels[leg][i] - terrain.gradient.dot(path.toe[i]);
            const double raised = features.feet[leg].flat_heel - path.foot(i).y() - options.natural_error;
            return std::min(own, std::max(own - std::max(raised, 0.0), 0.0));
        });
    });
    const bool is_cleaned = request.damage.is_cleaned();
    const double natural =
        floor.flattens ? 0 : options.natural_error * (is_cleaned ? 2.2 : 1 - request.damage.roughness);
    if (!floor.leaves_heights) {
        floor.lift = beyond_natural(
            shared_error(errors, firmness, request.held, features.held, !floor.flattens, body.dt, options), natural,
            body.dt);
        std::ranges::transform(floor.lift, request.held, floor.lift.begin(),
                               [](double error, bool held) { return error * (held ? 0 : -1); });
    }
    for (int leg = 0; leg < legs; ++leg) {
        LegFloor& under = floor.legs.emplace_back(leg_floor(body.legs[leg], levels[leg], terrain.gradient, floor.lift,
                                                            firmness[leg], features.feet[leg].flat_heel, options));
        if (floor.leaves_heights) {
            continue;
        }
        const Signal floats = tabulate<double>(body.frames(), [&](int i) { return errors[leg][i] + floor.lift[i]; });
        for (const Plant& plant : floor.flattens || !is_cleaned ? contacts[leg].toe : Plants()) {
            settle(under, plant, floats, floor, natural, body.dt, options);
        }
        bring_up(under, body.legs[leg].toe, floor.lift, swing_clearances(body, contacts, leg, options), request,
                 options);
    }
    return floor;
}

}  // namespace

Floor fit_floor(const Body& body, const ContactFeatures& features, const Contacts& contacts,
                const FloorRequest& request, const FloorOptions& options) {
    const bool is_free = request.mode != FloorMode::none && !request.damage.is_cleaned() &&
                         count_set(request.held, {0, body.frames()}) == 0;
    const Signal floats = is_free ? sudden_float(body, contacts, options) : Signal();
    if (floats.empty()) {
        return fit_smoothly(body, features, contacts, request, options);
    }
    const auto lowered = [&](const Path& path) {
        return tabulate<Vec3>(count(path), [&](int i) -> Vec3 { return path[i] - Vec3(0, floats[i], 0); });
    };
    const Body level = map_paths(body, lowered, std::identity());
    Floor floor =
        fit_smoothly(level, contact_features(level, request.mode == FloorMode::fixed), contacts, request, options);
    std::ranges::transform(floor.lift, floats, floor.lift.begin(), std::minus());
    return floor;
}

}  // namespace footplant
