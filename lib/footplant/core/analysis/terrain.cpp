#include "footplant/core/analysis/terrain.h"

#include <cmath>
#include <numeric>

namespace footplant {
namespace {

/// Two plants are compared over this much of each, where they are nearest in time.
constexpr double comparing_time = 0.3;
// They are on one terrace if they differ by less than noise, plus what the usual rate of rise in the clip's plants and
// their own explain.
constexpr double height_noise = 0.025;
constexpr double usual_rise_time = 1.5;
constexpr double rise_margin = 2.5;
constexpr double lowest_sure_step = 0.1;
constexpr double greatest_bias = 0.02;
// One place has one height, unless the two differ by more than any error would.
constexpr double same_place = 0.15;
constexpr double greatest_error = 0.2;
/// Small jumps that add up to this, and to most of the change in height, are a ramp.
constexpr double least_ramp = 0.08;
constexpr double most_of_it = 0.6;
constexpr double steepest_slope = 0.4;
constexpr double lowest_stair = 0.15;
// The floor of a capture stage may be off level by this much. A rise of `sure_drift` is no floor's, and nor is one
// that is free of noise and does not show between the plants.
constexpr double natural_tilt = 0.009;
constexpr double natural_rise = 0.05;
constexpr double sure_drift = 0.09;
constexpr double tilt_gain = 0.95;
constexpr double least_explained = 0.13;
constexpr double exact_plane = 0.001;
/// A terrace is the main one if they differ by less than noise plus this many times the error within terraces.
constexpr double error_margin = 7;
/// Planted toes are at these heights in a file whose floor is at zero.
constexpr double lowest_usual_toe = -0.015;
constexpr double highest_usual_toe = 0.06;
constexpr double least_trend = 0.04;

/// A weighted mean of a toe over some frames, and how fast it rises in them.
struct Reading {
    Vec3 place = Vec3::Zero();
    double time = 0;
    double rise = 0;
    double weight = 1e-30;
};

/// A foothold against an earlier one.
struct Jump {
    int from = -1;
    Vec3 offset = Vec3::Zero();
    double allowance = 0;
    double drift = 0;  ///< The part of its height that the rise within the two plants accounts for.
};

class Survey {
public:
    Survey(const Body& body, const std::vector<Sole>& soles) : body_(body), soles_(soles) {}

    [[nodiscard]] Reading read(int leg, FrameRange frames) const {
        Reading reading;
        for (int frame = frames.start; frame < frames.end; ++frame) {
            const double weight = soles_[leg].firmness[frame];
            reading.place += weight * (horizontal(body_.legs[leg].toe[frame]) + Vec3(0, soles_[leg].height[frame], 0));
            reading.time += weight * frame * body_.dt;
            reading.weight += weight;
        }
        reading.place /= reading.weight;
        reading.time /= reading.weight;
        double spread = reading.weight * square(comparing_time / 10);
        for (int frame = frames.start; frame < frames.end; ++frame) {
            const double later = frame * body_.dt - reading.time;
            reading.rise += soles_[leg].firmness[frame] * later * (soles_[leg].height[frame] - reading.place.y());
            spread += soles_[leg].firmness[frame] * square(later);
        }
        reading.rise /= spread;
        return reading;
    }

    /// The reading of a foothold as near to `frame` as it gets.
    [[nodiscard]] Reading read_near(const Foothold& hold, int frame) const {
        const int size = std::min(frames_in(comparing_time, body_.dt), hold.frames.size());
        const int start = std::clamp(frame, hold.frames.start, hold.frames.end - size);
        return read(hold.leg, {start, start + size});
    }

    /// For each foothold, the jump from the latest one of each leg. The first is from the one that ended last.
    [[nodiscard]] std::vector<std::vector<Jump>> jumps(const std::vector<Foothold>& holds) const {
        const double usual_rise =
            quantile(tabulate<double>(count(holds),
                                      [&](int i) { return std::abs(read_near(holds[i], holds[i].frames.start).rise); }),
                     0.7);
        std::vector<std::vector<Jump>> result(holds.size());
        std::vector<int> latest(body_.legs.size(), -1);
        for (int i = 0; i < count(holds); ++i) {
            const Reading own = read_near(holds[i], holds[i].frames.start);
            for (const int from : latest) {
                if (from >= 0) {
                    result[i].push_back(jump(from, read_near(holds[from], holds[i].frames.start), own, usual_rise));
                }
            }
            std::ranges::stable_sort(result[i], [&](const Jump& a, const Jump& b) {
                return holds[a.from].frames.end > holds[b.from].frames.end;
            });
            latest[holds[i].leg] = i;
        }
        return result;
    }

private:
    static Jump jump(int from, const Reading& before, const Reading& after, double usual_rise) {
        const Vec3 offset = after.place - before.place;
        const double rise = std::max(std::abs(before.rise), std::abs(after.rise));
        // An earlier plant of the same foot is too long ago for its rate to count in full.
        const double between = std::min(std::abs(after.time - before.time), 2 * comparing_time);
        const double explained =
            std::min(height_noise + usual_rise_time * usual_rise + rise_margin * rise * between, lowest_sure_step);
        return {from, offset, horizontal(offset).norm() < same_place ? greatest_error : explained,
                std::copysign(between, after.time - before.time) * (before.rise + after.rise) / 2};
    }

    const Body& body_;
    const std::vector<Sole>& soles_;
};

/// Each leg's bias: its `clearances`, and what the small jumps to it and from it add.
Signal find_biases(const std::vector<Foothold>& holds, const std::vector<std::vector<Jump>>& jumps,
                   const Signal& clearances) {
    const int legs = count(clearances);
    std::vector<Signal> onto(legs);
    std::vector<Signal> off(legs);
    for (int i = 0; i < count(holds); ++i) {
        for (const Jump& jump : jumps[i]) {
            const int to = holds[i].leg;
            const int from = holds[jump.from].leg;
            const double height = jump.offset.y() - clearances[to] + clearances[from];
            if (from != to && std::abs(height) < 3 * greatest_bias) {
                onto[to].push_back(height);
                off[from].push_back(-height);
            }
        }
    }
    return tabulate<double>(legs, [&](int leg) {
        const int kinds = onto[leg].empty() || off[leg].empty() ? 1 : 2;
        const double above_others = (quantile(onto[leg], 0.5) + quantile(off[leg], 0.5)) / kinds;
        return clearances[leg] + std::clamp(above_others * (legs - 1) / legs, -greatest_bias, greatest_bias);
    });
}

void remove_biases(std::vector<Foothold>& holds, std::vector<std::vector<Jump>>& jumps, const Signal& biases) {
    for (int i = 0; i < count(holds); ++i) {
        holds[i].place.y() -= biases[holds[i].leg];
        for (Jump& jump : jumps[i]) {
            jump.offset.y() -= biases[holds[i].leg] - biases[holds[jump.from].leg];
        }
    }
}

/// The gradient that best gives the heights of `offsets`. It is level along any direction that they hardly span.
Vec3 fit_gradient(const Path& offsets) {
    constexpr double least_span = 0.1;
    Mat3 normal = count(offsets) * square(least_span) * Mat3::Identity();
    Vec3 sum = Vec3::Zero();
    for (const Vec3& offset : offsets) {
        normal += horizontal(offset) * horizontal(offset).transpose();
        sum += horizontal(offset) * offset.y();
    }
    const Mat3 inverse = normal.inverse();
    const Vec3 damped = inverse * sum;
    return damped + inverse * damped * (count(offsets) * square(least_span));
}

Vec3 find_slope(const std::vector<Foothold>& holds, const std::vector<std::vector<Jump>>& jumps) {
    constexpr int fewest = 4;
    if (count(holds) < fewest) {
        return Vec3::Zero();
    }
    Vec3 mean = Vec3::Zero();
    for (const Foothold& hold : holds) {
        mean += hold.place / count(holds);
    }
    const Path places = tabulate<Vec3>(count(holds), [&](int i) -> Vec3 { return holds[i].place - mean; });
    const Path steps = tabulate<Vec3>(count(holds) - 1, [&](int i) -> Vec3 {
        return jumps[i + 1].front().offset - Vec3(0, jumps[i + 1].front().drift, 0);
    });
    Vec3 gradient = fit_gradient(places);
    const Signal rises = tabulate<double>(count(places), [&](int i) { return gradient.dot(places[i]); });
    const Signal misses = tabulate<double>(count(places), [&](int i) { return std::abs(places[i].y() - rises[i]); });
    const Signal heights = tabulate<double>(count(steps), [&](int i) { return std::abs(steps[i].y()); });
    const double rise = quantile(rises, 1) - quantile(rises, 0);
    const bool plane = rise > least_ramp && quantile(misses, 0.8) < std::min(2 * height_noise, rise / 8);
    const bool underfoot = fit_gradient(steps).dot(gradient) > most_of_it * gradient.squaredNorm();
    const bool walkable =
        gradient.norm() > gentlest_slope && gradient.norm() < steepest_slope && quantile(heights, 0.7) < lowest_stair;
    if (plane && underfoot && walkable) {
        return gradient;
    }
    const double middle = quantile(tabulate<double>(count(places), [&](int i) { return places[i].y(); }), 0.5);
    const Signal if_level = tabulate<double>(count(places), [&](int i) { return std::abs(places[i].y() - middle); });
    const bool explains = quantile(misses, most_of_it) < tilt_gain * quantile(if_level, most_of_it);
    if (!explains || (!underfoot && quantile(misses, most_of_it) < exact_plane)) {
        return Vec3::Zero();
    }
    const double natural =
        std::min(natural_tilt / std::max(gradient.norm(), natural_tilt), natural_rise / std::max(rise, natural_rise));
    const auto power = [](const Signal& values) {
        return std::inner_product(values.begin(), values.end(), values.begin(), 1e-12);
    };
    const double trust =
        smoothstep(least_explained, 3 * least_explained, power(rises) / (power(rises) + power(misses)));
    return gradient * natural * trust * (1 - smoothstep(sure_drift, 1.5 * sure_drift, rise));
}

/// Groups the footholds whose heights differ by no more than an error would make them.
std::vector<std::vector<int>> find_terraces(const std::vector<Foothold>& holds,
                                            const std::vector<std::vector<Jump>>& jumps, const Vec3& gradient) {
    std::vector<std::vector<int>> terraces;
    std::vector<int> terrace_of(holds.size());
    Signal climbed(holds.size());  // The sum of the jumps since the terrace began.
    for (int i = 0; i < count(holds); ++i) {
        const auto height = [&](const Jump& jump) { return jump.offset.y() - gradient.dot(jump.offset); };
        const auto link =
            std::ranges::find_if(jumps[i], [&](const Jump& jump) { return std::abs(height(jump)) < jump.allowance; });
        if (link == jumps[i].end()) {
            terrace_of[i] = count(terraces);
            terraces.emplace_back();
        } else {
            terrace_of[i] = terrace_of[link->from];
            climbed[i] = climbed[link->from] + (link->allowance < greatest_error ? height(*link) - link->drift : 0);
        }
        terraces[terrace_of[i]].push_back(i);
    }
    std::vector<std::vector<int>> result;
    for (const std::vector<int>& terrace : terraces) {
        const auto [low, high] =
            std::ranges::minmax_element(terrace, [&](int a, int b) { return holds[a].level < holds[b].level; });
        const double rise = holds[*high].level - holds[*low].level;
        const double jumped = climbed[*high] - climbed[*low];
        if (rise > least_ramp && jumped > most_of_it * rise && std::abs(*high - *low) > 1) {
            for (const int hold : terrace) {
                result.push_back({hold});
            }
        } else {
            result.push_back(terrace);
        }
    }
    return result;
}

/// The true height of a terrace from its toe heights in order of time: their median, unless they drift away from
/// where they began, or only one end of the clip stands where a floor at zero would have it.
double true_level(const std::vector<Weighted>& heights, int end_samples) {
    const int size = count(heights);
    const int ends = std::min(end_samples, size);
    const auto median_of = [&](FrameRange part) { return quantile(slice(heights, part), 0.5); };
    const auto usual = [](double height) { return height > lowest_usual_toe && height < highest_usual_toe; };
    const double median = median_of({0, size});
    const double first = median_of({0, ends});
    const double last = median_of({size - ends, size});
    bool trend = std::abs(last - first) > least_trend;
    constexpr int parts = 6;
    for (int part = 0; part < parts && trend; ++part) {
        const double expected = std::lerp(first, last, (part + 0.5) / parts);
        const double seen = median_of({size * part / parts, std::min(size * (part + 1) / parts + 1, size)});
        trend = std::abs(seen - expected) < std::abs(last - first) / parts;
    }
    if (trend) {
        return usual(last) && !usual(first) ? last : first;
    }
    for (const double end : {first, last}) {
        if (!usual(median) && usual(end) && std::abs(median - end) > highest_usual_toe) {
            return end;
        }
    }
    return median;
}

/// The toe heights on a terrace, less the slope, in order of time.
std::vector<Weighted> heights_on(const std::vector<int>& terrace, const Terrain& terrain, const Body& body,
                                 const std::vector<Sole>& soles) {
    std::vector<Weighted> heights;
    for (const int i : terrace) {
        const Foothold& hold = terrain.footholds[i];
        for (int frame = hold.frames.start; frame < hold.frames.end; frame += sparse_stride(body.dt)) {
            const double below = terrain.gradient.dot(body.legs[hold.leg].toe[frame]) + terrain.biases[hold.leg];
            heights.push_back({soles[hold.leg].height[frame] - below, soles[hold.leg].firmness[frame]});
        }
    }
    return heights;
}

void assign_levels(Terrain& terrain, const std::vector<std::vector<int>>& terraces, const Body& body,
                   const std::vector<Sole>& soles) {
    const int end_samples = frames_in(comparing_time, sparse_stride(body.dt) * body.dt);
    Signal levels;
    std::vector<Weighted> errors;
    double most_weight = 0;
    for (const std::vector<int>& terrace : terraces) {
        const std::vector<Weighted> heights = heights_on(terrace, terrain, body, soles);
        levels.push_back(terraces.size() == 1 ? true_level(heights, end_samples) : quantile(heights, 0.5));
        double weight = 0;
        for (const Weighted& height : heights) {
            errors.push_back({std::abs(height.value - levels.back()), height.weight});
            weight += height.weight;
        }
        terrain.main_level = weight > most_weight ? levels.back() : terrain.main_level;
        most_weight = std::max(most_weight, weight);
    }
    const double doubt = std::min(height_noise + error_margin * quantile(std::move(errors), 0.5), lowest_sure_step);
    for (int i = 0; i < count(terraces); ++i) {
        levels[i] = std::abs(levels[i] - terrain.main_level) < doubt ? terrain.main_level : levels[i];
        for (const int hold : terraces[i]) {
            terrain.footholds[hold].level = levels[i];
        }
    }
    std::sort(levels.begin(), levels.end());
    const auto same = [](double low, double high) { return high - low < height_noise; };
    levels.erase(std::unique(levels.begin(), levels.end(), same), levels.end());
    terrain.levels = std::move(levels);
}

}  // namespace

Terrain find_terrain(const Body& body, const Contacts& contacts, const std::vector<Sole>& soles) {
    const Survey survey(body, soles);
    Terrain terrain;
    std::vector<Foothold>& holds = terrain.footholds;
    for (int leg = 0; leg < count(body.legs); ++leg) {
        for (const Plant& plant : contacts[leg].toe) {
            holds.push_back({leg, plant, survey.read(leg, plant).place});
        }
    }
    if (holds.empty()) {
        return terrain;
    }
    std::ranges::stable_sort(holds,
                             [](const Foothold& a, const Foothold& b) { return a.frames.start < b.frames.start; });
    std::vector<std::vector<Jump>> jumps = survey.jumps(holds);
    terrain.biases = find_biases(holds, jumps, toe_clearances(body));
    remove_biases(holds, jumps, terrain.biases);
    terrain.gradient = find_slope(holds, jumps);
    for (Foothold& hold : holds) {
        hold.level = hold.place.y() - terrain.gradient.dot(hold.place);
    }

    assign_levels(terrain, find_terraces(holds, jumps, terrain.gradient), body, soles);
    return terrain;
}

}  // namespace footplant
