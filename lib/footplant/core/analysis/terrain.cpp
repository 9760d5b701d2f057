#include "footplant/core/analysis/terrain.h"

namespace footplant {
namespace {

constexpr double lowest_stair = 0.1;     ///< m. No error makes a step as high.
constexpr double least_span = 0.2;       ///< m that the plants must spread along a direction to show a slope in it.
constexpr double steepest_slope = 0.45;  ///< Rise per metre.
constexpr double stage_tilt = 0.009;     ///< Rise per metre that the floor of a capture stage may have.

using Footholds = std::vector<Foothold>;

/// Against what is usual in the clip, since noise makes every foot look restless.
Signal firmness_of(const FootFeatures& foot, const Plants& plants) {
    const int last = count(foot.resting) - 1;
    const auto rest = [&](int i) { return foot.resting[std::max(i - 1, 0)] * foot.resting[std::min(i, last)]; };
    const Flags planted = planted_frames(plants, last + 2);
    const double usual = quantile(tabulate<Weighted>(last + 2,
                                                     [&](int i) {
                                                         return Weighted{rest(i), 1.0 * planted[i]};
                                                     }),
                                  0.75);
    return tabulate<double>(last + 2,
                            [&](int i) { return planted[i] * (1e-3 + std::min(rest(i) / (usual + 1e-9), 1.0)); });
}

/// From one foothold to a later one, less the height that drift accounts for. That is an excuse, and never a reason.
Vec3 step_between(const Foothold& from, const Foothold& to) {
    const Vec3 step = to.place - from.place;
    return {step.x(), shared_part(step.y(), step.y() - (to.drifted - from.drifted)), step.z()};
}

/// The gradient that best gives the heights of `offsets`. It is level along any direction that they hardly span.
Vec3 fit_gradient(const Path& offsets) {
    Mat3 spread = Mat3::Zero();
    Vec3 rise = Vec3::Zero();
    for (const Vec3& offset : offsets) {
        spread += horizontal(offset) * horizontal(offset).transpose() / count(offsets);
        rise += horizontal(offset) * offset.y() / count(offsets);
    }
    return (spread * spread + square(square(least_span)) * Mat3::Identity()).inverse() * spread * rise;
}

/// The mean direction from the feet to their hips. A body that keeps its balance leans no way for long.
Vec3 mean_stance(const Body& body) {
    const FrameRange all{0, body.frames()};
    Vec3 sum = Vec3::Zero();
    for (const LegPath& leg : body.legs) {
        sum += 2 * sum_over(leg.hip, all) - sum_over(leg.heel, all) - sum_over(leg.toe, all);
    }
    return unit_or(sum, Vec3::UnitY());
}

/// One plane through the plants, if it explains them and shows between them. Even stairs lie on a plane too, but only
/// under a tilted camera does the body lean with it.
void find_slope(Terrain& terrain, const Body& body, bool may_tilt) {
    const Footholds& holds = terrain.footholds;
    const int size = count(holds);
    Path places = tabulate<Vec3>(size, [&](int i) { return holds[i].place; });
    std::ranges::for_each(places, [mean = Vec3(sum_over(places, {0, size}) / size)](Vec3& place) { place -= mean; });
    const Path steps = tabulate<Vec3>(size - 1, [&](int i) { return step_between(holds[i], holds[i + 1]); });
    const Vec3 gradient = fit_gradient(places);
    const auto on_plane = [&](int i) { return gradient.dot(places[i]); };
    const double rise = quantile(size, 1, on_plane) - quantile(size, 0, on_plane);
    const double miss = quantile(size, 0.75, [&](int i) { return std::abs(places[i].y() - on_plane(i)); });
    const bool leans = -2 * gradient.dot(mean_stance(body)) > gradient.squaredNorm();
    const bool shows = 2 * fit_gradient(steps).dot(gradient) > gradient.squaredNorm();
    const bool is_ramp = size > 3 && shows &&
                         quantile(size - 1, 0.7, [&](int i) { return std::abs(steps[i].y()); }) < 1.3 * lowest_stair;
    if (size > 2 && gradient.norm() > gentlest_slope && gradient.norm() < steepest_slope && rise > 3 * height_noise &&
        miss < std::min(2 * height_noise, rise / 8) && ((leans && shows) || is_ramp)) {
        terrain.gradient = gradient;
        terrain.leans = leans;
    } else if (may_tilt && std::abs(holds.front().place.y()) < near_zero && size > 3 &&
               miss < quantile(
                          size, 0.75, [&](int i) { return std::abs(places[i].y()); })) {
        // A capture stage, which is at about zero, may be tilted a little. A rise that is twice too great is drift.
        const double excess = std::max({gradient.norm() / stage_tilt, rise / (2 * height_noise), 1.0});
        terrain.gradient = gradient / excess * (1 - smoothstep(1.8, 2.7, rise / (2 * height_noise)));
    }
}

/// For each foothold, the first of its terrace: those that differ in height by no more than the `allowance` for error.
std::vector<int> find_terraces(const Footholds& holds, double allowance) {
    const auto step = [&](int from, int to) {
        const double apart = holds[to].level - holds[from].level;
        return shared_part(apart, apart - (holds[to].drifted - holds[from].drifted));
    };
    const auto distance = [&](int from, int to) { return horizontal(holds[to].place - holds[from].place).norm(); };
    // Steps that are each too low to be sure of are a ramp if they add up.
    const Signal steps = tabulate<double>(count(holds) - 1, [&](int i) { return step(i, i + 1); });
    Flags on_ramp(holds.size());
    for (const double sign : {1, -1}) {
        const auto climbs = [&](int i) { return sign * steps[i] > gentlest_slope * distance(i, i + 1); };
        for (const FrameRange run : runs_where(count(steps), climbs)) {
            if (run.size() > 2 && sign * sum_over(steps, run) > lowest_stair + allowance / 2) {
                fill(on_ramp, {run.start + 1, run.end + 1}, true);
            }
        }
    }
    std::vector<int> terraces(holds.size());
    std::vector<int> latest;  // Of each leg, and the most recent first.
    for (int i = 0; i < count(holds); ++i) {
        const auto link = std::ranges::find_if(latest, [&](int from) {
            // One place has one height, unless the two differ by more than any error would.
            const bool same_place = distance(from, i) < least_span * 0.75;
            return on_ramp[i] == 0 && std::abs(step(from, i)) < (same_place ? 2 * lowest_stair : allowance);
        });
        terraces[i] = link == latest.end() ? i : terraces[*link];
        std::erase_if(latest, [&](int from) { return holds[from].leg == holds[i].leg; });
        latest.insert(latest.begin(), i);
    }
    return terraces;
}

/// If a level's toe heights, in order of time, drift steadily: the true one, at the end that is nearer to zero.
std::optional<double> level_before_drift(const std::vector<Weighted>& heights) {
    const int size = count(heights);
    const auto third = [&](int i) {
        return quantile(slice(heights, {size * i / 3, std::min(size * (i + 1) / 3 + 1, size)}), 0.5);
    };
    const double middle = third(1);
    const double rise = 1.5 * (third(2) - third(0));
    if (std::abs(rise) < height_noise || std::abs(third(0) + third(2) - 2 * middle) > std::abs(rise) * 1.0 / 3) {
        return std::nullopt;
    }
    return quantile(heights, middle > height_noise ? 0.02 : 0.98);
}

void find_levels(Terrain& terrain, const Body& body, const Signal& clearances, double allowance) {
    Footholds& holds = terrain.footholds;
    const std::vector<int> terraces = find_terraces(holds, allowance);
    std::vector<std::vector<Weighted>> heights(holds.size());
    Signal weights(holds.size());
    for (int i = 0; i < count(holds); ++i) {
        const auto [leg, frames] = std::pair(holds[i].leg, holds[i].frames);
        weights[terraces[i]] += holds[i].weight;
        for (int frame = frames.start; frame < frames.end; frame += sparse_stride(body.dt)) {
            const Vec3& toe = body.legs[leg].toe[frame];
            heights[terraces[i]].push_back(
                {toe.y() - terrain.gradient.dot(toe) - clearances[leg], terrain.firmness[leg][frame]});
        }
    }
    const Signal levels = tabulate<double>(count(holds), [&](int i) { return quantile(heights[i], 0.5); });
    const auto main = std::ranges::max_element(weights) - weights.begin();
    // A terrace is the main one unless it is further off than the plants on that one are, or than two feet may be.
    std::vector<Weighted> errors = heights[main];
    std::ranges::for_each(errors, [&](Weighted& one) { one.value = std::abs(one.value - levels[main]); });
    const double doubt = std::clamp(allowance + 4 * quantile(std::move(errors), 0.5), near_floor, lowest_stair);
    const auto is_main = [&](int terrace) { return std::abs(levels[terrace] - levels[main]) < doubt; };
    const auto start = terrain.gradient.isZero(0) && count(heights[main]) > 30 && std::ranges::all_of(terraces, is_main)
                           ? level_before_drift(heights[main])
                           : std::nullopt;
    terrain.drifts = start.has_value();
    terrain.main_level = start.value_or(levels[main]);
    for (int i = 0; i < count(holds); ++i) {
        holds[i].level = is_main(terraces[i]) ? terrain.main_level : levels[terraces[i]];
    }
}

}  // namespace

Terrain find_terrain(const Body& body, const ContactFeatures& features, const Contacts& contacts, const Ground& ground,
                     const Damage& damage) {
    const Path drift = integrated(body.intervals(), body.dt, [&](int i) { return ground.slip[i]; });
    Terrain terrain{.clearances = toe_clearances(body)};
    Signal& clearances = terrain.clearances;
    // A pair of feet is seldom calibrated alike. If their heels are level, one toe may rest higher than the other.
    for (int leg = 0; leg < 2 && count(clearances) == 2 && !damage.is_keyed; ++leg) {
        const double pitch = features.feet[1 - leg].flat_heel - features.feet[leg].flat_heel;
        clearances[leg] += (1 - damage.coarseness) * std::clamp(pitch, -near_floor, near_floor) / 2;
    }
    Footholds& holds = terrain.footholds;
    Signal rises;
    for (int leg = 0; leg < count(body.legs); ++leg) {
        const Signal& firmness = terrain.firmness.emplace_back(firmness_of(features.feet[leg], contacts[leg].toe));
        for (const Plant& plant : contacts[leg].toe) {
            Foothold& hold =
                holds.emplace_back(Foothold{leg, plant, Vec3(0, -clearances[leg], 0), 0, sum_over(firmness, plant)});
            double rise = 0;
            for (int i = plant.start; i < plant.end; ++i) {
                hold.place += firmness[i] / hold.weight * body.legs[leg].toe[i];
                hold.drifted += firmness[i] / hold.weight * drift[i].y();
                rise += firmness[i] / hold.weight * features.feet[leg].rise(std::max(std::min(i, plant.end - 2), 0));
            }
            rises.push_back(rise);
        }
    }
    if (holds.empty()) {
        return terrain;
    }
    std::ranges::stable_sort(holds, {}, [](const Foothold& hold) { return hold.frames.start; });
    // A rise that goes on alike within all the plants is no tilt.
    find_slope(terrain, body, !ground.moves() && 2 * (quantile(rises, 0.75) - quantile(rises, 0.25)) >= std::abs(quantile(rises, 0.5)));
    std::ranges::for_each(holds,
                          [&](Foothold& hold) { hold.level = hold.place.y() - terrain.gradient.dot(hold.place); });
    // The faster plants rise or sink, the more may be lost between two of them.
    find_levels(terrain, body, clearances,
                std::min(height_noise +
                             1.5 * stride_time * quantile(count(rises), 0.7, [&](int i) { return std::abs(rises[i]); }),
                         lowest_stair));
    return terrain;
}

}  // namespace footplant
