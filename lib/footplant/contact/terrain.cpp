#include "footplant/contact/terrain.h"

#include <cmath>

namespace footplant {
namespace {

// Speeds, of the heel about the toe and of the toe upward, at which a foot is a good third as firm.
constexpr double telling_roll = 0.15;
constexpr double telling_rise = 0.2;
/// Two plants are compared over this much of each, where they are nearest in time.
constexpr double comparing_time = 0.3;
// They are on one terrace if they differ by less than noise plus what their own rate of rise explains.
constexpr double height_noise = 0.025;
constexpr double rise_margin = 2.5;
constexpr double lowest_sure_step = 0.1;
// One place has one height, unless the two differ by more than any error would.
constexpr double same_place = 0.15;
constexpr double greatest_error = 0.2;
/// Small jumps that add up to this, and to most of the change in height, are a ramp.
constexpr double least_ramp = 0.08;
constexpr double most_of_it = 0.6;
constexpr double gentlest_slope = 0.02;
constexpr double steepest_slope = 0.4;
constexpr double lowest_stair = 0.15;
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
};

class Survey {
public:
    Survey(const Body& body, const Firmness& firmness) : body_(body), firmness_(firmness) {}

    [[nodiscard]] Reading read(int leg, FrameRange frames) const {
        Reading reading;
        for (int frame = frames.start; frame < frames.end; ++frame) {
            const double weight = firmness_[leg][frame];
            reading.place += weight * body_.legs[leg].toe[frame];
            reading.time += weight * frame * body_.dt;
            reading.weight += weight;
        }
        reading.place /= reading.weight;
        reading.time /= reading.weight;
        double spread = reading.weight * square(comparing_time / 10);
        for (int frame = frames.start; frame < frames.end; ++frame) {
            const double later = frame * body_.dt - reading.time;
            reading.rise += firmness_[leg][frame] * later * (body_.legs[leg].toe[frame].y() - reading.place.y());
            spread += firmness_[leg][frame] * square(later);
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
            std::stable_sort(result[i].begin(), result[i].end(), [&](const Jump& a, const Jump& b) {
                return holds[a.from].frames.end > holds[b.from].frames.end;
            });
            latest[holds[i].leg] = i;
        }
        return result;
    }

private:
    static Jump jump(int from, const Reading& before, const Reading& after, double usual_rise) {
        const Vec3 offset = after.place - before.place;
        const double rise = std::max({usual_rise, std::abs(before.rise), std::abs(after.rise)});
        // An earlier plant of the same foot is too long ago for its rate to count in full.
        const double between = std::min(std::abs(after.time - before.time), 2 * comparing_time);
        const double explained = std::min(height_noise + rise_margin * rise * between, lowest_sure_step);
        return {from, offset, level(offset).norm() < same_place ? greatest_error : explained};
    }

    const Body& body_;
    const Firmness& firmness_;
};

/// The gradient that best gives the heights of `offsets`. It is level along any direction that they hardly span.
Vec3 fit_gradient(const Path& offsets) {
    constexpr double least_span = 0.1;
    Mat3 normal = count(offsets) * square(least_span) * Mat3::Identity();
    Vec3 sum = Vec3::Zero();
    for (const Vec3& offset : offsets) {
        normal += level(offset) * level(offset).transpose();
        sum += level(offset) * offset.y();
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
    const Path steps = tabulate<Vec3>(count(holds) - 1, [&](int i) { return jumps[i + 1].front().offset; });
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
    return Vec3::Zero();
}

/// Groups the footholds whose heights differ by no more than an error would make them.
std::vector<std::vector<int>> find_terraces(const std::vector<Foothold>& holds,
                                            const std::vector<std::vector<Jump>>& jumps, const Vec3& gradient) {
    std::vector<std::vector<int>> terraces;
    std::vector<int> terrace_of(holds.size());
    Signal climbed(holds.size());  // The sum of the jumps since the terrace began.
    for (int i = 0; i < count(holds); ++i) {
        const auto height = [&](const Jump& jump) { return jump.offset.y() - gradient.dot(jump.offset); };
        const auto link = std::find_if(jumps[i].begin(), jumps[i].end(),
                                       [&](const Jump& jump) { return std::abs(height(jump)) < jump.allowance; });
        if (link == jumps[i].end()) {
            terrace_of[i] = count(terraces);
            terraces.emplace_back();
        } else {
            terrace_of[i] = terrace_of[link->from];
            climbed[i] = climbed[link->from] + (link->allowance < greatest_error ? height(*link) : 0);
        }
        terraces[terrace_of[i]].push_back(i);
    }
    std::vector<std::vector<int>> result;
    for (const std::vector<int>& terrace : terraces) {
        const auto [low, high] = std::minmax_element(terrace.begin(), terrace.end(),
                                                     [&](int a, int b) { return holds[a].level < holds[b].level; });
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

Weighted level_of(const std::vector<int>& terrace, const Terrain& terrain, const Body& body, const Firmness& firmness) {
    const int stride = frames_in(1.0 / 30, body.dt);
    std::vector<Weighted> heights;
    double total = 0;
    for (const int i : terrace) {
        const Foothold& hold = terrain.footholds[i];
        for (int frame = hold.frames.start; frame < hold.frames.end; frame += stride) {
            const Vec3& toe = body.legs[hold.leg].toe[frame];
            heights.push_back({toe.y() - terrain.gradient.dot(toe), firmness[hold.leg][frame]});
            total += heights.back().weight;
        }
    }
    if (terrace.size() == 1) {
        return {quantile(std::move(heights), 0.5), total};
    }
    return {true_level(heights, frames_in(comparing_time, stride * body.dt)), total};
}

}  // namespace

Firmness firmness_of(const Body& body, const Contacts& contacts) {
    constexpr double faint = 1e-3;
    const int radius = frames_in(1.0 / 30, body.dt);
    Firmness firmness(body.legs.size(), Signal(body.frames()));
    for (int leg = 0; leg < count(body.legs); ++leg) {
        const LegPath& path = body.legs[leg];
        for (const Plant& plant : contacts[leg].toe) {
            for (int frame = plant.start; frame < plant.end; ++frame) {
                const FrameRange around = widened({frame, frame + 1}, radius, body.frames());
                const int last = around.end - 1;
                const double roll = (path.foot(last) - path.foot(around.start)).squaredNorm() / square(telling_roll);
                const double rise = square((path.toe[last].y() - path.toe[around.start].y()) / telling_rise);
                firmness[leg][frame] = faint + bell((roll + rise) / square((last - around.start) * body.dt));
            }
        }
    }
    return firmness;
}

Terrain find_terrain(const Body& body, const Contacts& contacts, const Firmness& firmness) {
    const Survey survey(body, firmness);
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
    std::stable_sort(holds.begin(), holds.end(),
                     [](const Foothold& a, const Foothold& b) { return a.frames.start < b.frames.start; });
    const std::vector<std::vector<Jump>> jumps = survey.jumps(holds);
    terrain.gradient = find_slope(holds, jumps);
    for (Foothold& hold : holds) {
        hold.level = hold.place.y() - terrain.gradient.dot(hold.place);
    }

    const std::vector<std::vector<int>> terraces = find_terraces(holds, jumps, terrain.gradient);
    const auto levels =
        tabulate<Weighted>(count(terraces), [&](int i) { return level_of(terraces[i], terrain, body, firmness); });
    const auto lighter = [](const Weighted& a, const Weighted& b) { return a.weight < b.weight; };
    terrain.main_level = std::max_element(levels.begin(), levels.end(), lighter)->value;
    for (int i = 0; i < count(terraces); ++i) {
        const bool is_main = std::abs(levels[i].value - terrain.main_level) < height_noise;
        terrain.levels.push_back(is_main ? terrain.main_level : levels[i].value);
        for (const int hold : terraces[i]) {
            holds[hold].level = terrain.levels.back();
        }
    }
    std::sort(terrain.levels.begin(), terrain.levels.end());
    const auto same = [](double low, double high) { return high - low < height_noise; };
    terrain.levels.erase(std::unique(terrain.levels.begin(), terrain.levels.end(), same), terrain.levels.end());
    return terrain;
}

}  // namespace footplant
