#include "footplant/core/analysis/terrain.h"

namespace footplant {
namespace {

constexpr double lowest_stair = 0.1;     ///< m. No error makes a step as high.
constexpr double least_span = 0.2;       ///< m that the plants must spread along a direction to show a slope in it.
constexpr double steepest_slope = 0.45;  ///< Rise per metre.
constexpr double stage_tilt = 0.009;     ///< Rise per metre that the floor of a capture stage may have.

using Footholds = std::vector<Foothold>;

/// Against what is usual in the clip, since noise makes every foot look restless.
Signal firmness_of(const Signal& resting, const Flags& planted) {
    const auto rest = [&](int i) { return resting[std::max(i - 1, 0)] * resting[std::min(i, count(resting) - 1)]; };
    const auto weighted = [&](int i) { return Weighted{rest(i), 1.0 * planted[i]}; };
    const double usual = quantile(tabulate<Weighted>(count(planted), weighted), 0.75) + 1e-9;
    return tabulate<double>(count(planted), [&](int i) { return planted[i] * std::clamp(rest(i) / usual, 1e-3, 1.0); });
}

/// From one foothold to a later one, less the height that drift accounts for. That is an excuse, and never a reason.
Vec3 step_between(const Foothold& from, const Foothold& to, const Vec3& gradient = Vec3::Zero()) {
    const Vec3 step = to.place - from.place;
    const double rise = step.y() - gradient.dot(step);
    return {step.x(), shared_part(rise, rise - (to.drifted - from.drifted)), step.z()};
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

/// One plane through the plants, if it explains them and shows between them. Even stairs lie on a plane too, but only
/// under a tilted camera does the body lean with it: in balance, the hips are over the feet on average.
void find_slope(Terrain& terrain, const Body& body, bool may_be_stage) {
    const Footholds& holds = terrain.footholds;
    const int size = count(holds);
    Path places = tabulate<Vec3>(size, [&](int i) { return holds[i].place; });
    std::ranges::for_each(places, [mean = Vec3(sum_over(places, {0, size}) / size)](Vec3& place) { place -= mean; });
    const Path steps = tabulate<Vec3>(size - 1, [&](int i) { return step_between(holds[i], holds[i + 1]); });
    const Vec3 gradient = fit_gradient(places);
    const auto on_plane = [&](int i) { return gradient.dot(places[i]); };
    const double rise = quantile(size, 1, on_plane) - quantile(size, 0, on_plane);
    const double miss = quantile(size, 0.75, [&](int i) { return std::abs(places[i].y() - on_plane(i)); });
    const double unevenness = quantile(size, 0.75, [&](int i) { return std::abs(places[i].y()); });
    const auto step = [&](double share) {
        return quantile(size - 1, share, [&](int i) { return std::abs(steps[i].y()); });
    };
    Vec3 stance = Vec3::Zero();
    for (const FrameRange all{0, body.frames()}; const LegPath& leg : body.legs) {
        stance += 2 * sum_over(leg.hip, all) - sum_over(leg.heel, all) - sum_over(leg.toe, all);
    }
    const bool leans = -2 * gradient.dot(stance) > gradient.squaredNorm() * stance.norm();
    // A box and the floor beside it lie on a plane as well, with all its rise in one step.
    const bool shows = step(1) < 0.75 * rise && 2 * fit_gradient(steps).dot(gradient) > gradient.squaredNorm();
    if (shows && gradient.norm() > gentlest_slope && gradient.norm() < steepest_slope && rise > 3 * height_noise &&
        miss < std::min(2 * height_noise, rise / 8) && (leans || (size > 3 && step(0.7) < 1.3 * lowest_stair))) {
        terrain.gradient = gradient;
        terrain.leans = leans;
    } else if (may_be_stage && size > 3 && miss < std::min(unevenness, near_floor / 2)) {
        // A rise that is twice too great for a stage is drift.
        const double excess = std::max({gradient.norm() / stage_tilt, rise / (2 * height_noise), 1.0});
        terrain.gradient = gradient / excess * (1 - smoothstep(1.8, 2.7, rise / (2 * height_noise)));
    }
}

/// For each foothold, the first of its terrace: those that differ in height by no more than the `allowance` for error.
std::vector<int> find_terraces(const Footholds& holds, const Vec3& gradient, double allowance) {
    // Steps that are each too low to be sure of are a ramp if they add up.
    const Path steps =
        tabulate<Vec3>(count(holds) - 1, [&](int i) { return step_between(holds[i], holds[i + 1], gradient); });
    Flags on_ramp(holds.size());
    for (const double sign : {1, -1}) {
        const auto climbs = [&](int i) { return sign * steps[i].y() > gentlest_slope * horizontal(steps[i]).norm(); };
        for (const FrameRange run : runs_where(count(steps), climbs)) {
            if (run.size() > 2 && sign * sum_over(steps, run).y() > lowest_stair + allowance / 2) {
                fill(on_ramp, {run.start + 1, run.end + 1}, true);
            }
        }
    }
    std::vector<int> terraces(holds.size());
    std::vector<int> latest;  // Of each leg, and the most recent first.
    for (int i = 0; i < count(holds); ++i) {
        const auto link = std::ranges::find_if(latest, [&](int from) {
            // One place has one height, unless the two differ by more than any error would.
            const Vec3 step = step_between(holds[from], holds[i], gradient);
            const bool same_place = horizontal(step).norm() < least_span * 0.75;
            return on_ramp[i] == 0 && std::abs(step.y()) < (same_place ? 2 * lowest_stair : allowance);
        });
        terraces[i] = link == latest.end() ? i : terraces[*link];
        std::erase_if(latest, [&](int from) { return holds[from].leg == holds[i].leg; });
        latest.insert(latest.begin(), i);
    }
    return terraces;
}

/// Whether toe heights, in order of time, rise or sink steadily by the `least` or more.
bool drift_steadily(const std::vector<Weighted>& heights, double least) {
    const int size = count(heights);
    const auto third = [&](int i) { return quantile(slice(heights, {size * i / 3, size * (i + 1) / 3}), 0.5); };
    const double rise = 1.5 * std::abs(third(2) - third(0));
    return size > 80 && rise > least && 2 * std::abs(third(0) + third(2) - 2 * third(1)) < rise;
}

void find_levels(Terrain& terrain, const Body& body, double allowance, double least_drift) {
    Footholds& holds = terrain.footholds;
    const std::vector<int> terraces = find_terraces(holds, terrain.gradient, allowance);
    std::vector<std::vector<Weighted>> heights(holds.size());
    Signal weights(holds.size());
    for (int i = 0; const Foothold& hold : holds) {
        const int terrace = terraces[i++];
        weights[terrace] += hold.weight;
        for (int frame = hold.frames.start; frame < hold.frames.end; frame += sparse_stride(body.dt)) {
            const Vec3& toe = body.legs[hold.leg].toe[frame];
            const double height = toe.y() - terrain.gradient.dot(toe) - terrain.clearances[hold.leg];
            heights[terrace].push_back({height, terrain.firmness[hold.leg][frame]});
        }
    }
    const Signal levels = tabulate<double>(count(holds), [&](int i) { return quantile(heights[i], 0.5); });
    const auto main = std::ranges::max_element(weights) - weights.begin();
    // A terrace is the main one unless it is further off than the plants on that one are, or than two feet may be.
    const double scatter = quantile(heights[main], 0.75) - quantile(heights[main], 0.25);
    const double doubt = std::clamp(allowance + 2 * scatter, near_floor, lowest_stair);
    const auto is_main = [&](int terrace) { return std::abs(levels[terrace] - levels[main]) < doubt; };
    terrain.drifts = terrain.gradient.isZero(0) && std::ranges::all_of(terraces, is_main) &&
                     drift_steadily(heights[main], least_drift);
    // Of the heights that a drift passes, the true one is the nearest to a floor at zero.
    const double share = terrain.drifts ? 0.02 : 0.5;
    terrain.main_level = std::clamp(near_floor / 2, quantile(heights[main], share), quantile(heights[main], 1 - share));
    for (int i = 0; i < count(holds); ++i) {
        holds[i].level = is_main(terraces[i]) ? terrain.main_level : levels[terraces[i]];
    }
}

}  // namespace

Terrain find_terrain(const Body& body, const ContactFeatures& features, const Contacts& contacts, const Ground& ground,
                     const Damage& damage, bool is_rigged) {
    const Path drift = integrated(body.intervals(), body.dt, [&](int i) { return ground.slip[i]; });
    Terrain terrain{.clearances = toe_clearances(body)};
    Signal toes;
    for (int leg = 0; leg < count(body.legs); ++leg) {
        terrain.firmness.push_back(
            firmness_of(features.feet[leg].resting, planted_frames(contacts[leg].toe, body.frames())));
        const auto height = [&](int i) { return Weighted{body.legs[leg].toe[i].y(), terrain.firmness[leg][i]}; };
        toes.push_back(quantile(tabulate<Weighted>(body.frames(), height), 0.5));
    }
    // A pair of feet is seldom calibrated alike: one toe may rest higher than the other though their heels are level.
    if (count(toes) == 2 && is_rigged && !damage.is_keyed) {
        const double higher = shared_part(toes[0] - toes[1], features.feet[1].flat_heel - features.feet[0].flat_heel);
        const double half = (1 - damage.coarseness) * std::clamp(higher, -near_floor, near_floor) / 2;
        terrain.clearances = {half, -half};
    }
    Footholds& holds = terrain.footholds;
    Signal rises;
    for (int leg = 0; leg < count(body.legs); ++leg) {
        for (const Plant& plant : contacts[leg].toe) {
            holds.push_back(
                {leg, plant, Vec3(0, -terrain.clearances[leg], 0), 0, sum_over(terrain.firmness[leg], plant)});
            rises.push_back(0);
            for (int i = plant.start; i < plant.end; ++i) {
                const double share = terrain.firmness[leg][i] / holds.back().weight;
                holds.back().place += share * body.legs[leg].toe[i];
                holds.back().drifted += share * drift[i].y();
                rises.back() += share * features.feet[leg].rise(std::max(std::min(i, plant.end - 2), 0));
            }
        }
    }
    if (!holds.empty()) {
        std::ranges::stable_sort(holds, {}, [](const Foothold& hold) { return hold.frames.start; });
        // A capture stage is at about zero. A rise that goes on alike within all the plants is no tilt of one.
        const bool rise_alike = 2 * (quantile(rises, 0.75) - quantile(rises, 0.25)) < std::abs(quantile(rises, 0.5));
        const bool is_at_zero = std::abs(holds.front().place.y()) < near_zero;
        const bool may_be_stage = is_rigged && is_at_zero && !ground.moves() && !rise_alike;
        find_slope(terrain, body, may_be_stage);
        // The faster plants rise or sink, the more may be lost between two of them.
        const double speed = quantile(count(rises), 0.7, [&](int i) { return std::abs(rises[i]); });
        find_levels(terrain, body, std::min(height_noise + 1.5 * stride_time * speed, lowest_stair),
                    may_be_stage ? 3 * height_noise : near_floor / 2);
    }
    return terrain;
}

}  // namespace footplant
