#include "footplant/io/fbx/takes.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "footplant/io/fbx/layers.h"
#include "footplant/io/frame_budget.h"
#include "footplant/io/text.h"

namespace footplant::fbx {
namespace {

/// How far from a frame a key may lie and still be on it, in frames. Some exporters hold times in floats.
constexpr double off_frame = 0.01;
/// The share of a take's keys that must lie on a grid for it to be theirs.
constexpr double most_keys = 0.9;

/// Key times that one or more curves have.
struct KeyTimes {
    std::span<const Tick> times;
    double curves = 0;
};

/// Calls `visit` with the part and the index of each curve that moves a node other than a camera or a light.
template <typename Visit>
void for_each_curve(const Scene& scene, const Stack& stack, Visit visit) {
    for (const int layer : stack.layers) {
        for (const auto& [target, driver] : scene.layers[layer].drivers) {
            const auto* const name = std::find(part_names.begin(), part_names.end(), target.second);
            if (name == part_names.end() || scene.models[target.first].is_viewer) {
                continue;
            }
            for (const Link& channel : scene.curve_nodes[driver.curve_node].channels) {
                if (channel.exists()) {
                    visit(parts[name - part_names.begin()], channel.index);
                }
            }
        }
    }
}

/// The key times of the curves that have two or more.
std::vector<KeyTimes> key_times(const Scene& scene, const Stack& stack) {
    std::vector<KeyTimes> lists;
    std::unordered_map<const Tick*, std::size_t> seen;
    for_each_curve(scene, stack, [&](Part, int curve) {
        if (const std::vector<Tick>& times = scene.key_times(curve); times.size() > 1) {
            const auto [entry, is_new] = seen.emplace(times.data(), lists.size());
            if (is_new) {
                lists.push_back({times});
            }
            ++lists[entry->second].curves;
        }
    });
    return lists;
}

double share_on_grid(const std::vector<KeyTimes>& lists, const Grid& grid) {
    double on_grid = 0;
    double all = 0;
    for (const auto& [times, curves] : lists) {
        const auto count = std::ranges::count_if(times, [&](Tick time) {
            const double steps = grid.steps_to(time);
            return std::abs(steps - std::floor(steps + 0.5)) <= off_frame;
        });
        on_grid += curves * static_cast<double>(count);
        all += curves * static_cast<double>(times.size());
    }
    return on_grid / all;
}

/// The middle one of `values`, which must not be empty.
template <typename Number>
Number median(std::vector<Number> values) {
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::nth_element(values.begin(), middle, values.end());
    return *middle;
}

/// The grid of `period` that holds the most keys: the one through zero, or one through a key of the `fullest` curve.
std::pair<Grid, double> best_grid(const std::vector<KeyTimes>& lists, std::span<const Tick> fullest, double period) {
    constexpr double clear_gain = 0.25;
    Grid best{0, period};
    double best_share = share_on_grid(lists, best);
    for (const Tick origin : {fullest.front(), fullest[fullest.size() / 2]}) {
        const double share = best_share < most_keys ? share_on_grid(lists, {origin, period}) : 0;
        if (share > best_share + clear_gain) {
            best.origin = origin;
            best_share = share;
        }
    }
    return {best, best_share};
}

/// The spacing of `times` in ticks, if they look like samples with perhaps some left out.
std::optional<double> sampling_period(std::span<const Tick> times, double ticks_per_second) {
    constexpr double slowest_rate = 5;
    constexpr double fastest_rate = 2000;
    constexpr double rate_rounding = 2e-6;
    constexpr int least_repeats = 3;
    constexpr double ntsc = 1000.0 / 1001;
    std::vector<double> gaps(times.size() - 1);
    std::transform(times.begin() + 1, times.end(), times.begin(), gaps.begin(),
                   [](Tick time, Tick earlier) { return static_cast<double>(time - earlier); });
    std::sort(gaps.begin(), gaps.end());
    // The shortest gap that recurs.
    const auto repeats = std::max<std::ptrdiff_t>(least_repeats, std::ssize(gaps) / 20);
    auto first = std::lower_bound(gaps.begin(), gaps.end(), ticks_per_second / fastest_rate);
    while (gaps.end() - first >= repeats && first[repeats - 1] > *first * (1 + off_frame)) {
        ++first;
    }
    if (gaps.end() - first < repeats || *first > ticks_per_second / slowest_rate) {
        return std::nullopt;
    }
    const auto last = std::upper_bound(first, gaps.end(), *first * (1 + off_frame));
    const double rate = ticks_per_second * static_cast<double>(last - first) / std::accumulate(first, last, 0.0);
    for (const double usual : {std::round(rate), std::round(rate / ntsc) * ntsc}) {
        if (std::abs(rate - usual) < rate * rate_rounding) {
            return ticks_per_second / usual;
        }
    }
    return ticks_per_second / rate;
}

/// The header's rate, unless the keys are dense on another.
Grid choose_grid(const Scene& scene, const std::vector<KeyTimes>& lists) {
    constexpr double default_rate = 30;
    constexpr double millisecond_mode = 1000;  // Not a rate that anything is sampled at.
    const auto has_fewer = [](const KeyTimes& one, const KeyTimes& other) {
        return one.times.size() < other.times.size();
    };
    const std::span<const Tick> fullest = std::ranges::max_element(lists, has_fewer)->times;
    const bool stated = scene.frame_rate > 0 && scene.frame_rate != millisecond_mode;
    const auto [declared, share] =
        best_grid(lists, fullest, scene.ticks_per_second / (stated ? scene.frame_rate : default_rate));
    if (share >= most_keys && stated) {
        return declared;
    }
    // Keys that were set freely all lie on some fine grid, and fill little of it.
    const double least_fill = stated ? 0.5 : 0.2;
    const std::optional<double> period = sampling_period(fullest, scene.ticks_per_second);
    if (period && *period * static_cast<double>(fullest.size()) >
                      least_fill * static_cast<double>(fullest.back() - fullest.front())) {
        const auto [sampled, sampled_share] = best_grid(lists, fullest, *period);
        if (sampled_share >= most_keys) {
            return sampled;
        }
    }
    return declared;
}

/// Whether the joints turn within the declared range, and end it as they began it.
bool declares_a_cycle(const Scene& scene, const Stack& stack) {
    constexpr int probes = 16;
    constexpr double least_swing = 1;      // Degrees.
    constexpr double largest_seam = 0.05;  // As a share of the swing.
    std::vector<Tick> ticks(probes + 1, stack.stop);
    for (int probe = 0; probe < probes; ++probe) {
        ticks[probe] = stack.start + (stack.stop - stack.start) / probes * probe;
    }
    std::vector<double> seams;
    for_each_curve(scene, stack, [&](Part part, int index) {
        if (part != rotation || scene.curve(index).times().size() < 2) {
            return;
        }
        const std::vector<double> angles = scene.curve(index).sample(ticks);
        const auto [low, high] = std::ranges::minmax_element(angles);
        const double seam = std::abs(nearest_angle(angles.back() - angles.front(), 0)) / (*high - *low);
        if (*high - *low > least_swing && std::isfinite(seam)) {
            seams.push_back(seam);
        }
    });
    return !seams.empty() && median(std::move(seams)) < largest_seam;
}

Take take_of(const Scene& scene, int index, const std::vector<KeyTimes>& lists, FrameBudget& budget) {
    const Stack& stack = scene.stacks[index];
    Take take{.stack = index, .grid = choose_grid(scene, lists)};
    Tick start = lists.front().times.front();
    Tick stop = start;
    std::size_t most_keys_of_a_curve = 0;
    for (const KeyTimes& list : lists) {
        most_keys_of_a_curve = std::max(most_keys_of_a_curve, list.times.size());
        start = std::min(start, list.times.front());
        stop = std::max(stop, list.times.back());
    }
    const auto half_frame = static_cast<Tick>(take.grid.period / 2);
    const bool inside = stack.start > start - half_frame && stack.start < stack.stop && stack.stop < stop + half_frame;
    if (inside && (stack.start > start + half_frame || stack.stop < stop - half_frame) &&
        declares_a_cycle(scene, stack)) {
        take.warnings.push_back({"keys_outside_take", "take " + excerpt(stack.name) +
                                                          " is declared as one cycle; its keys outside that range are "
                                                          "kept, but not cleaned"});
        start = std::max(start, stack.start);
        stop = std::min(stop, stack.stop);
    }
    const double first = std::ceil(take.grid.steps_to(start) - off_frame);
    const double frames = std::max(1.0, std::floor(take.grid.steps_to(stop) + off_frame) - first + 1);
    if (const auto complaint = budget.spend(frames, most_keys_of_a_curve)) {
        throw Error(scene.tree.file + ": take " + excerpt(stack.name) + " " + *complaint);
    }
    take.first_step = static_cast<std::int64_t>(first);
    take.info = {stack.name, scene.ticks_per_second / take.grid.period, static_cast<int>(frames),
                 static_cast<double>(take.grid.time(take.first_step)) / scene.ticks_per_second};
    take.info.header_fps = scene.frame_rate;
    std::vector<double> seconds;
    for (const KeyTimes& list : lists) {
        for (const Tick time : list.times) {
            seconds.push_back(static_cast<double>(std::clamp(time, start, stop)) / scene.ticks_per_second);
        }
    }
    for (const auto& warning : {stray_key_warning(take.info, std::move(seconds)), layer_order_warning(scene, stack)}) {
        if (warning) {
            take.warnings.push_back(*warning);
        }
    }
    return take;
}

}  // namespace

Tick Grid::time(std::int64_t step) const {
    const double offset = static_cast<double>(step) * period;
    return origin + static_cast<Tick>(offset + (offset < 0 ? -0.5 : 0.5));
}

std::vector<Tick> Take::ticks(const std::vector<int>& frames) const {
    std::vector<Tick> times(frames.empty() ? info.frames : frames.size());
    for (int index = 0; index < std::ssize(times); ++index) {
        times[index] = grid.time(first_step + (frames.empty() ? index : frames[index]));
    }
    return times;
}

std::vector<Take> find_takes(const Scene& scene) {
    std::vector<Take> takes;
    FrameBudget budget(scene.tree.bytes.size());
    for (int stack = 0; stack < std::ssize(scene.stacks); ++stack) {
        if (const std::vector<KeyTimes> lists = key_times(scene, scene.stacks[stack]); !lists.empty()) {
            takes.push_back(take_of(scene, stack, lists, budget));
        }
    }
    return takes;
}

}  // namespace footplant::fbx
