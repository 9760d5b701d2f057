#include "footplant/core/analysis/terrain.h"

namespace footplant {
namespace {

using Footholds = std::vector<Foothold>;

Foothold foothold_of(const Body& body, const FootFeatures& foot, const Signal& firmness, int leg, FrameRange frames) {
    Foothold hold{leg, frames};
    for (int frame = frames.start; frame < frames.end; ++frame) {
        const int i = std::max(std::min(frame, frames.end - 2), 0);
        // A foot that rolls raises one end and not the other.
        const double rise =
            std::clamp(foot.toe[i].y(), std::min(foot.heel[i].y(), 0.0), std::max(foot.heel[i].y(), 0.0));
        hold.place += firmness[frame] * body.legs[leg].toe[frame];
        hold.time += firmness[frame] * frame * body.dt;
        hold.rise += firmness[frame] * rise;
        hold.weight += firmness[frame];
    }
    hold.place /= hold.weight;
    hold.time /= hold.weight;
    hold.rise /= hold.weight;
    return hold;
}

/// From one foothold to a later one, less the height that the rise within the two accounts for.
Vec3 jump_between(const Foothold& from, const Foothold& to) {
    const double rise = (from.weight * from.rise + to.weight * to.rise) / (from.weight + to.weight);
    return to.place - from.place - Vec3(0, rise * (to.time - from.time), 0);
}

Signal find_biases(const Footholds& holds, Signal biases, const TerrainOptions& options) {
    std::vector<Signal> above_others(biases.size());
    for (int i = 1; i < count(holds); ++i) {
        const int from = holds[i - 1].leg;
        const int to = holds[i].leg;
        const double height = jump_between(holds[i - 1], holds[i]).y() - biases[to] + biases[from];
        if (from != to && std::abs(height) < 3 * options.greatest_bias) {
            above_others[to].push_back(height);
            above_others[from].push_back(-height);
        }
    }
    for (int leg = 0; leg < count(biases); ++leg) {
        // On a slope, half of them are steps up and half are steps down.
        const double above = (quantile(above_others[leg], 0.25) + quantile(above_others[leg], 0.75)) / 2;
        biases[leg] +=
            std::clamp(above * (count(biases) - 1) / count(biases), -options.greatest_bias, options.greatest_bias);
    }
    return biases;
}

/// The gradient that best gives the heights of `offsets`. It is level along any direction that they hardly span.
Vec3 fit_gradient(const Path& offsets, const TerrainOptions& options) {
    Mat3 spread = Mat3::Zero();
    Vec3 rise = Vec3::Zero();
    for (const Vec3& offset : offsets) {
        spread += horizontal(offset) * horizontal(offset).transpose() / count(offsets);
        rise += horizontal(offset) * offset.y() / count(offsets);
    }
    return (spread * spread + square(square(options.least_span)) * Mat3::Identity()).inverse() * spread * rise;
}

/// One plane through the plants, if it explains them and shows between them. Even stairs lie on a plane too, but only
/// under a tilted camera does the body lean with it.
std::pair<Vec3, bool> find_slope(const Footholds& holds, const Body& body, const TerrainOptions& options) {
    const int size = count(holds);
    if (size < 4) {
        return {Vec3::Zero(), false};
    }
    Path places = tabulate<Vec3>(size, [&](int i) { return holds[i].place; });
    const Vec3 mean = sum_over(places, {0, size}) / size;
    std::ranges::for_each(places, [&](Vec3& place) { place -= mean; });
    const Path jumps = tabulate<Vec3>(size - 1, [&](int i) { return jump_between(holds[i], holds[i + 1]); });
    Vec3 gradient = fit_gradient(places, options);
    const auto over = [](const Path& path, double share, auto value_of) {
        return quantile(tabulate<double>(count(path), [&](int i) { return value_of(path[i]); }), share);
    };
    const auto on_plane = [&](const Vec3& place) { return gradient.dot(place); };
    const auto height = [](const Vec3& place) { return std::abs(place.y()); };
    const double rise = over(places, 1, on_plane) - over(places, 0, on_plane);
    const double miss = over(places, 0.75, [&](const Vec3& place) { return std::abs(place.y() - on_plane(place)); });
    const Path stances = tabulate<Vec3>(size, [&](int i) -> Vec3 {
        const int frame = (holds[i].frames.start + holds[i].frames.end) / 2;
        return unit_or(body.pelvis[frame] - body.legs[holds[i].leg].heel[frame], Vec3::Zero());
    });
    const bool leans = -over(stances, 0.5, on_plane) > gradient.squaredNorm() / 2;
    const bool shows = 2 * fit_gradient(jumps, options).dot(gradient) > gradient.squaredNorm();
    const double slope = gradient.norm();
    if (slope > gentlest_slope && slope < options.steepest_slope && rise > 3 * options.height_noise &&
        miss < std::min(2 * options.height_noise, rise / 8) && shows &&
        (leans || over(jumps, 0.7, height) < options.lowest_stair)) {
        return {gradient, leans};
    }
    // What is left to find is the tilt of a stage. A rise that goes on within the plants, or is twice too great, is
    // none.
    const Signal rises = tabulate<double>(size, [&](int i) { return holds[i].rise; });
    const bool drifts = 2 * (quantile(rises, 0.75) - quantile(rises, 0.25)) < std::abs(quantile(rises, 0.5));
    const double natural = std::min(options.stage_tilt / std::max(slope, options.stage_tilt),
                                    options.stage_rise / std::max(rise, options.stage_rise));
    const bool explains = miss < over(places, 0.75, height) && (shows || !drifts);
    return {gradient * (explains ? natural : 0) * (1 - smoothstep(1.8, 2.7, rise / options.stage_rise)), false};
}

/// For each foothold, the first of its terrace: those that differ in height by no more than an error would make them.
std::vector<int> find_terraces(const Footholds& holds, const Vec3& gradient, double allowance,
                               const TerrainOptions& options) {
    const auto step = [&](int from, int to) {
        const Vec3 jump = jump_between(holds[from], holds[to]);
        // What a rise seems to account for is an excuse, and never a reason.
        const double apart = holds[to].level - holds[from].level;
        return std::clamp(jump.y() - gradient.dot(jump), std::min(apart, 0.0), std::max(apart, 0.0));
    };
    // Steps that are each too low to be sure of are a ramp if they add up.
    Flags on_ramp(holds.size());
    for (const double sign : {1, -1}) {
        const auto climbs = [&](int i) {
            return sign * step(i, i + 1) > gentlest_slope * horizontal(holds[i + 1].place - holds[i].place).norm();
        };
        for (const FrameRange run : runs_where(count(holds) - 1, climbs)) {
            const double climbed = sum_over(
                tabulate<double>(run.size(), [&](int i) { return sign * step(run.start + i, run.start + i + 1); }),
                {0, run.size()});
            if (run.size() > 2 && climbed > options.lowest_sure_step + allowance / 2) {
                fill(on_ramp, {run.start + 1, run.end + 1}, true);
            }
        }
    }
    std::vector<int> terraces(holds.size());
    std::vector<int> latest;  // Of each leg, and the most recent first.
    for (int i = 0; i < count(holds); ++i) {
        const auto link = std::ranges::find_if(latest, [&](int from) {
            // One place has one height, unless the two differ by more than any error would.
            const bool same_place = horizontal(holds[i].place - holds[from].place).norm() < options.least_span * 0.75;
            return on_ramp[i] == 0 && std::abs(step(from, i)) < (same_place ? 2 * options.lowest_sure_step : allowance);
        });
        terraces[i] = link == latest.end() ? i : terraces[*link];
        std::erase_if(latest, [&](int from) { return holds[from].leg == holds[i].leg; });
        latest.insert(latest.begin(), i);
    }
    return terraces;
}

/// The true level of a terrace from its toe heights in order of time: their median, unless they drift steadily. Then
/// it is the end that is nearer to a floor at zero, or the first.
double true_level(const std::vector<Weighted>& heights, const TerrainOptions& options) {
    const int size = count(heights);
    const auto part = [&](int sixth) {
        return quantile(slice(heights, {size * sixth / 6, std::min(size * (sixth + 1) / 6 + 1, size)}), 0.5);
    };
    const double step = (part(5) - part(0)) / 5;
    bool drifts = size > 30 && std::abs(5 * step) > 1.5 * options.height_noise;
    for (int sixth = 1; sixth < 5; ++sixth) {
        drifts = drifts && std::abs(part(sixth) - part(0) - sixth * step) < std::abs(step) * 0.8;
    }
    const double first = part(0) - step / 2;
    const double last = part(5) + step / 2;
    const auto is_usual = [&](double height) {
        return std::abs(height - options.height_noise) < 1.5 * options.height_noise;
    };
    return !drifts ? quantile(heights, 0.5) : is_usual(last) && !is_usual(first) ? last : first;
}

}  // namespace

Signal firmness_of(const FootFeatures& foot, const Plants& toe_plants) {
    const int last = count(foot.resting) - 1;
    Signal firmness(last + 2);
    for (const Plant& plant : toe_plants) {
        for (int frame = plant.start; frame < plant.end; ++frame) {
            firmness[frame] = 1e-9 + foot.resting[std::max(frame - 1, 0)] * foot.resting[std::min(frame, last)];
        }
    }
    // Against what is usual in the clip, since noise makes every foot look restless.
    Signal planted = firmness;
    std::erase_if(planted, [](double one) { return one <= 1e-9; });
    const double usual = std::max(quantile(std::move(planted), 0.75), 1e-9);
    std::ranges::for_each(firmness, [&](double& one) { one = one > 0 ? 1e-3 + std::min(one / usual, 1.0) : 0; });
    return firmness;
}

Terrain find_terrain(const Body& body, const ContactFeatures& features, const Contacts& contacts,
                     const std::vector<Signal>& firmness, const TerrainOptions& options) {
    Terrain terrain;
    Footholds& holds = terrain.footholds;
    for (int leg = 0; leg < count(body.legs); ++leg) {
        for (const Plant& plant : contacts[leg].toe) {
            holds.push_back(foothold_of(body, features.feet[leg], firmness[leg], leg, plant));
        }
    }
    if (holds.empty()) {
        return terrain;
    }
    std::ranges::stable_sort(holds, {}, [](const Foothold& hold) { return hold.frames.start; });
    terrain.biases = find_biases(holds, toe_clearances(body), options);
    std::ranges::for_each(holds, [&](Foothold& hold) { hold.place.y() -= terrain.biases[hold.leg]; });
    std::tie(terrain.gradient, terrain.leans) = find_slope(holds, body, options);
    std::ranges::for_each(holds,
                          [&](Foothold& hold) { hold.level = hold.place.y() - terrain.gradient.dot(hold.place); });

    const double usual_rise =
        quantile(tabulate<double>(count(holds), [&](int i) { return std::abs(holds[i].rise); }), 0.7);
    const double allowance = std::min(options.height_noise + options.per_rise * usual_rise, options.lowest_sure_step);
    const std::vector<int> terraces = find_terraces(holds, terrain.gradient, allowance, options);
    std::vector<std::vector<Weighted>> heights(holds.size());
    Signal weights(holds.size());
    for (int i = 0; i < count(holds); ++i) {
        const Foothold& hold = holds[i];
        weights[terraces[i]] += hold.weight;
        for (int frame = hold.frames.start; frame < hold.frames.end; frame += sparse_stride(body.dt)) {
            const Vec3& toe = body.legs[hold.leg].toe[frame];
            heights[terraces[i]].push_back(
                {toe.y() - terrain.gradient.dot(toe) - terrain.biases[hold.leg], firmness[hold.leg][frame]});
        }
    }
    const Signal levels = tabulate<double>(count(holds), [&](int i) { return quantile(heights[i], 0.5); });
    const auto main = std::ranges::max_element(weights) - weights.begin();
    // A terrace is the main one unless it is further off than the plants on that one are.
    std::vector<Weighted> errors = heights[main];
    std::ranges::for_each(errors, [&](Weighted& one) { one.value = std::abs(one.value - levels[main]); });
    const double doubt = std::min(allowance + 4 * quantile(std::move(errors), 0.5), options.lowest_sure_step);
    const auto is_main = [&](int terrace) { return std::abs(levels[terrace] - levels[main]) < doubt; };
    terrain.main_level = std::ranges::all_of(terraces, is_main) ? true_level(heights[main], options) : levels[main];
    for (int i = 0; i < count(holds); ++i) {
        holds[i].level = is_main(terraces[i]) ? terrain.main_level : levels[terraces[i]];
        terrain.levels.push_back(holds[i].level);
    }
    std::ranges::sort(terrain.levels);
    const auto same = [&](double low, double high) { return high - low < options.height_noise; };
    terrain.levels.erase(std::unique(terrain.levels.begin(), terrain.levels.end(), same), terrain.levels.end());
    return terrain;
}

}  // namespace footplant
