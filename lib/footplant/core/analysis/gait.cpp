#include "footplant/core/analysis/gait.h"

#include <utility>

namespace footplant {
namespace {

constexpr double longest_gait = 8;       ///< s. Longer motion changes its gait or its direction.
constexpr double shortest_swing = 0.06;  ///< m
constexpr double shortest_hop = 0.2;     ///< m
constexpr double least_lift = 0.008;     ///< m by which a foot is higher on its way forward than on its way back.
constexpr double landing_speed = 0.8;    ///< m/s up or down, at which a toe in a step is a third as likely to rest.
constexpr double touching = 0.02;        ///< m over its lowest, within which a sole that lifts well is down.

/// The runs in which `along` goes forward by over `least`, each with the frames at both of its ends.
std::vector<FrameRange> swings_of(const Signal& along, double least) {
    std::vector<FrameRange> swings;
    bool is_swinging = false;
    for (int i = 0, turn = 0; i < count(along); ++i) {
        const double onward = (is_swinging ? 1 : -1) * (along[i] - along[turn]);
        is_swinging = is_swinging != (onward < -least);
        if (onward < -least && is_swinging) {
            swings.push_back({turn, i + 1});
        }
        turn = onward > 0 || onward < -least ? i : turn;
        if (is_swinging) {
            swings.back().end = turn + 1;
        }
    }
    return swings;
}

/// The frames in which the sole is no higher than `down`, which it is in some. A foot that skims the floor on its way
/// forward has not stepped yet, unless it is never down otherwise.
FrameRange step_within(FrameRange frames, const Signal& along, const Signal& sole, double down) {
    const auto is_down = [&](int i) { return sole[frames.start + i] <= down; };
    const auto back = [&](int i) {
        const auto [first, last] = widened({frames.start + i, frames.start + i}, 1, count(along) - 1);
        return is_down(i) ? (along[first] - along[last]) / (last - first) : 0;
    };
    const double fastest = quantile(frames.size(), 1, back);
    const auto runs =
        runs_where(frames.size(), [&](int i) { return is_down(i) && (fastest <= 0 || back(i) > fastest / 4); });
    return {frames.start + runs.front().start, frames.start + runs.back().end};
}

/// One in which the foot does not come down, or which the clip cuts off before it does, is left out.
std::vector<Stride> strides_of(const Signal& along, const Signal& sole) {
    const auto [lowest, highest] = std::ranges::minmax(sole);
    const auto [rear, front] = std::ranges::minmax(along);
    std::vector<Stride> strides = {{{0, count(along)}}};
    for (const FrameRange swing : swings_of(along, (front - rear) / 8)) {
        const auto passes = [&](double share) {
            const double mark = std::lerp(along[swing.start], along[swing.end - 1], share);
            const auto is_past = [&](double place) { return place > mark; };
            return static_cast<int>(std::find_if(along.begin() + swing.start, along.end(), is_past) - along.begin());
        };
        strides.back().frames.end = passes(0.25);
        strides.push_back({{std::max(passes(0.75), passes(0.25) + 1), count(along)}});
    }
    for (auto& [frames, step] : strides) {
        const double own = frames.size() > 0 ? std::ranges::min(slice(sole, frames)) : INFINITY;
        const bool is_cut = frames.start == 0 || frames.end == count(along);
        if (frames.size() <= 0 || own > lowest + std::min((is_cut ? 2 : 4) * near_floor, (highest - lowest) / 2)) {
            continue;
        }
        step = step_within(frames, along, sole, own + std::min(touching, (highest - lowest) / 4));
        const auto near = runs_where(frames.size(), [&](int i) { return sole[frames.start + i] < own + near_zero; });
        frames = {frames.start + near.front().start, frames.start + near.back().end};
    }
    std::erase_if(strides, [](const Stride& stride) { return stride.step.size() == 0; });
    // A foot that is not lifted between two of them only wavers.
    for (int i = count(strides) - 1; i > 0; --i) {
        Stride& earlier = strides[i - 1];
        const auto [low, high] = std::ranges::minmax(slice(sole, {earlier.step.end - 1, strides[i].step.start + 1}));
        if (high - low < (highest - lowest) / 4) {
            earlier = {{earlier.frames.start, strides[i].frames.end}, {earlier.step.start, strides[i].step.end}};
            strides.erase(strides.begin() + i);
        }
    }
    return strides;
}

/// Whether the feet that are down keep going for most of the time, and do not stand still under the body.
bool keeps_going(const std::vector<Path>& toes, const std::vector<Signal>& soles, const Flags& held, FrameRange own,
                 double dt) {
    Signal fastest(own.end, -INFINITY);
    for (int leg = 0; leg < count(toes); ++leg) {
        const double down = std::ranges::min(soles[leg]) + touching;
        for (int i = own.start; i < own.end; ++i) {
            if (held[i] == 0 && std::min(soles[leg][i], soles[leg][i + 1]) < down) {
                fastest[i] = std::max(fastest[i], ground_speed(toes[leg], i, dt));
            }
        }
    }
    std::erase(fastest, -INFINITY);
    return quantile(std::move(fastest), 0.3) > creep_speed;
}

/// How far all the feet move as one, 0 to 1.
double unison_of(const std::vector<Path>& toes, FrameRange own) {
    double shared = 0;
    double total = 0;
    for (int i = own.start; i < own.end; ++i) {
        Vec3 sum = Vec3::Zero();
        for (const Path& toe : toes) {
            sum += toe[i + 1] - toe[i];
            total += count(toes) * (toe[i + 1] - toe[i]).squaredNorm();
        }
        shared += sum.squaredNorm();
    }
    return shared / total;
}

}  // namespace

Gait find_gait(const Body& body, const Loop& loop, const std::vector<Signal>& soles) {
    const FrameRange own = loop.own_intervals();
    const Vec3 pace = loop.exists() ? Vec3(horizontal(loop.travel) / loop.period) : Vec3::Zero();
    const auto in_place = [&](const Path& path) {
        return tabulate<Vec3>(count(path), [&](int i) -> Vec3 { return horizontal(path[i]) - i * pace; });
    };
    if (own.size() * body.dt > longest_gait) {
        return {};
    }
    Gait gait;
    std::vector<Path> toes;
    double longest = 0;
    for (int leg = 0; leg < count(body.legs); ++leg) {
        const Path& toe = toes.emplace_back(in_place(body.legs[leg].toe));
        const Signal& sole = soles[leg];
        const double middle = mean_over(sole, own);
        // The area that the foot goes round, as a vector along its swing.
        Vec3 area = Vec3::Zero();
        for (int i = own.start; i < own.end; ++i) {
            area += ((sole[i] + sole[i + 1]) / 2 - middle) * (toe[i + 1] - toe[i]);
        }
        const Vec3& forward = gait.forward.emplace_back(unit_or(area, Vec3::Zero()));
        const Signal along = tabulate<double>(count(toe), [&](int i) { return forward.dot(toe[i]); });
        double way = 0;
        for (int i = own.start; i < own.end; ++i) {
            way += std::abs(along[i + 1] - along[i]) / 2;
        }
        const double swing = std::ranges::max(along) - std::ranges::min(along);
        const bool comes_round = 3 * std::abs(along[own.end] - along[own.start]) < 2 * swing;
        if (!comes_round || swing < shortest_swing || area.norm() < least_lift * way) {
            return {};
        }
        longest = std::max(longest, swing);
        gait.strides.push_back(strides_of(along, sole));
    }
    // Feet that go out and back with the hips lunge or hop.
    const bool stays = 2 * extent_of(in_place(body.pelvis), loop.own()) < longest;
    // Feet that swing as one hop if they go far and reach the floor, and otherwise dangle.
    const double lowest = least_of_legs(body, [&](int leg) { return std::ranges::min(soles[leg]); });
    const bool dangles = unison_of(toes, own) > 0.5 && (std::abs(lowest) > near_zero / 2 || longest < shortest_hop);
    return stays && !dangles && keeps_going(toes, soles, held_intervals(body), own, body.dt) ? gait : Gait{};
}

void rest_by_gait(ContactFeatures& features, const Gait& gait) {
    for (int leg = 0; leg < count(gait.strides); ++leg) {
        FootFeatures& foot = features.feet[leg];
        const int size = count(foot.resting);
        const Signal resting = std::exchange(foot.resting, Signal(size));
        foot.swings.assign(size, 1);
        const auto back = [&](int i) { return gait.forward[leg].dot(features.pelvis[i] - foot.toe[i]); };
        for (const auto& [frames, step] : gait.strides[leg]) {
            fill(foot.swings, {frames.start, frames.end - 1}, false);
            std::copy(resting.begin() + frames.start, resting.begin() + frames.end - 1,
                      foot.resting.begin() + frames.start);
            // A foot that is down for one frame rests on either side of it.
            const FrameRange down = widened({step.start, step.end - 1}, step.size() == 1 ? 1 : 0, size);
            const double fastest = quantile(down.size(), 1, [&](int i) { return back(down.start + i); });
            for (int i = down.start; i < down.end; ++i) {
                const double sweeps =
                    (1 - features.held[i]) * smoothstep(0, std::max(fastest / 2, creep_speed), back(i));
                foot.resting[i] =
                    std::max(resting[i], sweeps * std::max(bell(square(foot.toe[i].y() / landing_speed)), 0.02));
                foot.height[i] = step.size() > 1 ? std::min(foot.height[i], touching) : foot.height[i];
            }
        }
    }
}

Plants one_step_a_stride(const std::vector<Stride>& strides, const Plants& steps) {
    return tabulate<Plant>(count(strides), [&](int i) {
        FrameRange whole = strides[i].step;
        for (const Plant& step : steps) {
            if (const FrameRange part = overlap(step, strides[i].frames); part.size() > 0) {
                whole = {std::min(whole.start, part.start), std::max(whole.end, part.end)};
            }
        }
        return Plant{whole};
    });
}

}  // namespace footplant
