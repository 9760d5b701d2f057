#include "footplant/core/analysis/floor.h"

#include <cmath>

#include "footplant/core/motion/curve_fit.h"

namespace footplant {
namespace {

// The lift is smooth over these times, and crosses a flight in a line, so that a jump keeps its height.
constexpr double lift_level_time = 0.08;
constexpr double lift_straight_time = 0.13;
constexpr double stiff = 1e6;
constexpr double tip_dip = 0.01;
/// A planted foot that is this far from the others says half as much about the body.
constexpr double telling_gap = 0.015;
// Real floors and real toes err by this much. Between the two, as an RMS over `error_time`, the lift fades in.
constexpr double natural_error = 0.011;
constexpr double sure_error = 0.019;
constexpr double error_time = 1;
// What one pass let stand, a second must not take up.
constexpr double second_leniency = 2.2;
constexpr double capture_roughness = 0.0002;
// A leg takes up what its plant is off by, past the first of these and up to the second.
constexpr double dead_band = 0.015;
constexpr double furthest_settle = 0.03;
/// Planted toes that all sink or rise this fast stand on something that moves, such as stairs climbed in place.
constexpr double moving_floor = 0.12;
constexpr double greatest_give = 0.02;
/// A foot that is mostly on tiptoe lowers its heel by this much at most, and is not in the floor for that.
constexpr double highest_tiptoe = 0.12;

class FloorFit {
public:
    FloorFit(const Body& body, const Terrain& terrain, const std::vector<Sole>& soles)
        : body_(body), terrain_(terrain), soles_(soles) {}

    /// The smooth curve through the errors of the planted feet. A foot that disagrees with the rest loses its say.
    [[nodiscard]] Signal shared_error(const Flags& held, bool robust) const {
        Signal shared(body_.frames());
        for (int round = 0; round < (robust ? 3 : 1); ++round) {
            CurveFit<double> fit(body_.frames());
            fit.add_smoothness(lift_level_time / body_.dt, lift_straight_time / body_.dt);
            each_planted([&](const Foothold& hold, int frame) {
                const double own = error(hold, frame);
                const double weight = round == 0 ? 1 : 1 / (1 + square((own - shared[frame]) / telling_gap));
                fit.add_value(frame, own, soles_[hold.leg].firmness[frame] * weight);
            });
            for (int frame = 0; frame < body_.frames(); ++frame) {
                fit.add_value(frame, 0, held[frame] != 0 ? stiff : 0);
            }
            shared = std::move(fit).solve();
        }
        return shared;
    }

    /// Whether the toes are locked exactly, and yet their heights are as rough as those of a capture.
    [[nodiscard]] bool is_cleaned_capture() const {
        int balance = 0;
        each_planted([&](const Foothold& hold, int frame) {
            const Path& toe = body_.legs[hold.leg].toe;
            const Vec3 step = toe[std::min(frame + 1, hold.frames.end - 1)] - toe[frame];
            balance += horizontal(step).squaredNorm() < square(exact_speed * body_.dt) ? 1 : -3;
        });
        const Path& toe = body_.legs.front().toe;
        const int stride = sparse_stride(body_.dt);
        const auto rough = [&](const Foothold& /*hold*/, int frame) {
            const auto height = [&](int strides) {
                return toe[std::clamp(frame + strides * stride, 0, body_.intervals())].y();
            };
            return std::abs(height(2) - 3 * height(1) + 3 * height(0) - height(-1));
        };
        return balance > 0 && over_plants(0, 0.5, rough) > capture_roughness;
    }

    [[nodiscard]] bool floor_moves() const {
        std::vector<Weighted> speeds;
        for (const Foothold& hold : terrain_.footholds) {
            const Path& toe = body_.legs[hold.leg].toe;
            const double time = hold.frames.size() * body_.dt;
            speeds.push_back({(toe[hold.frames.end - 1].y() - toe[hold.frames.start].y()) / time, time});
        }
        return std::abs(quantile(std::move(speeds), 0.5)) > moving_floor;
    }

    [[nodiscard]] LegFloor leg_floor(int leg, const Signal& lift) const {
        const LegPath& path = body_.legs[leg];
        // The surface passes under nearly all of the planted frames, so that their noise is not taken for depth.
        const auto give = [&](const Path& point, double rest, double most) {
            const double low = over_plants(leg, 0.05, [&](const Foothold& hold, int frame) {
                return above_slope(point[frame]) + lift[frame] - hold.level - terrain_.biases[leg] - rest;
            });
            return rest + std::clamp(low, -most, 0.0);
        };
        const Signal levels = levels_under(leg);
        const auto surface = [&](const Path& point, double rest) {
            return tabulate<double>(
                body_.frames(), [&](int frame) { return levels[frame] + terrain_.gradient.dot(point[frame]) + rest; });
        };
        const double toe = give(path.toe, 0, greatest_give);
        return {surface(path.toe, 0),
                surface(path.toe, toe),
                surface(path.heel, give(path.heel, soles_[leg].heel, highest_tiptoe)),
                surface(path.tip, toe + std::min(soles_[leg].tip, 0.0)),
                Signal(body_.frames()),
                soles_[leg]};
    }

    void settle_feet(Floor& floor) const {
        for (const Foothold& hold : terrain_.footholds) {
            double sum = 0;
            double total = 0;
            for (int frame = hold.frames.start; frame < hold.frames.end; ++frame) {
                sum += soles_[hold.leg].firmness[frame] * (error(hold, frame) + floor.lift[frame]);
                total += soles_[hold.leg].firmness[frame];
            }
            const double off = sum / total;
            const double beyond = off - std::clamp(off, -dead_band, dead_band);
            for (int frame = hold.frames.start; frame < hold.frames.end; ++frame) {
                const double own = floor.flattens ? error(hold, frame) + floor.lift[frame] : beyond;
                floor.legs[hold.leg].settle[frame] = floor.flattens || std::abs(own) < furthest_settle ? -own : 0;
            }
        }
    }

private:
    [[nodiscard]] double above_slope(const Vec3& point) const { return point.y() - terrain_.gradient.dot(point); }

    /// How far a planted foot floats. A raised toe does not, while its tip or its heel is down.
    [[nodiscard]] double error(const Foothold& hold, int frame) const {
        const LegPath& path = body_.legs[hold.leg];
        const Sole& sole = soles_[hold.leg];
        const double level = hold.level + terrain_.biases[hold.leg] + terrain_.gradient.dot(path.toe[frame]);
        const double lowest = std::min(path.tip[frame].y() - sole.tip, path.heel[frame].y() - sole.heel);
        // Rigid toes dip their tips as the foot rolls, so the tip tells only of a toe that is raised off it.
        const double raised = std::max(path.toe[frame].y() - lowest - tip_dip, 0.0);
        const double own = sole.height[frame] - level;
        return std::min(own, std::max(own - raised, 0.0));
    }

    template <typename Visit>
    void each_planted(Visit visit) const {
        for (const Foothold& hold : terrain_.footholds) {
            for (int frame = hold.frames.start; frame < hold.frames.end; ++frame) {
                visit(hold, frame);
            }
        }
    }

    /// A quantile of `value_at(foothold, frame)` over the plants of a leg.
    template <typename Function>
    [[nodiscard]] double over_plants(int leg, double share, Function value_at) const {
        const int stride = frames_in(1.0 / 30, body_.dt);
        std::vector<Weighted> values;
        for (const Foothold& hold : terrain_.footholds) {
            for (int frame = hold.frames.start; frame < hold.frames.end && hold.leg == leg; frame += stride) {
                values.push_back({value_at(hold, frame), soles_[leg].firmness[frame]});
            }
        }
        return quantile(std::move(values), share);
    }

    /// Per frame, the level of the leg's foothold; in a swing, the lower of those before and after it.
    [[nodiscard]] Signal levels_under(int leg) const {
        Signal levels(body_.frames(), terrain_.levels.front());
        const Foothold* before = nullptr;
        for (const Foothold& hold : terrain_.footholds) {
            if (hold.leg != leg) {
                continue;
            }
            const double swing = before != nullptr ? std::min(before->level, hold.level) : terrain_.levels.front();
            std::fill(levels.begin() + (before != nullptr ? before->frames.end : 0), levels.begin() + hold.frames.start,
                      swing + terrain_.biases[leg]);
            std::fill_n(levels.begin() + hold.frames.start, hold.frames.size(), hold.level + terrain_.biases[leg]);
            before = &hold;
        }
        if (before != nullptr) {
            std::fill(levels.begin() + before->frames.end, levels.end(),
                      terrain_.levels.front() + terrain_.biases[leg]);
        }
        return levels;
    }

    const Body& body_;
    const Terrain& terrain_;
    const std::vector<Sole>& soles_;
};

/// What of `error` is past doubt.
Signal beyond_natural(Signal error, double leniency, double dt) {
    CurveFit<double> fit(count(error));
    fit.add_smoothness(error_time / dt, 0);
    for (int frame = 0; frame < count(error); ++frame) {
        fit.add_value(frame, square(error[frame]), 1);
    }
    const Signal power = std::move(fit).solve();
    for (int frame = 0; frame < count(error); ++frame) {
        error[frame] *= smoothstep(square(natural_error), square(sure_error), power[frame] / square(leniency));
    }
    return error;
}

Terrain flattened(Terrain terrain, const Body& body, double height) {
    terrain.gradient = Vec3::Zero();
    terrain.main_level = height;
    terrain.levels = {height};
    terrain.biases = toe_clearances(body);
    for (Foothold& hold : terrain.footholds) {
        hold.level = height;
    }
    return terrain;
}

}  // namespace

Floor fit_floor(const Body& body, const Contacts& contacts, const Flags& held, FloorMode mode, double height) {
    const auto soles =
        tabulate<Sole>(count(body.legs), [&](int leg) { return sole_of(body.legs[leg], contacts[leg].toe, body.dt); });
    Terrain terrain = find_terrain(body, contacts, soles);
    Floor floor{.lift = Signal(body.frames()), .gradient = terrain.gradient, .leaves_heights = true};
    if (terrain.footholds.empty()) {
        return floor;
    }
    const double slope_at_start = terrain.gradient.dot(terrain.footholds.front().place);
    floor.height = mode == FloorMode::fixed ? height : terrain.main_level + slope_at_start;
    floor.flattens = mode == FloorMode::flat || mode == FloorMode::fixed;
    if (floor.flattens) {
        terrain = flattened(std::move(terrain), body, floor.height);
    }
    for (const double level : terrain.levels) {
        floor.levels.push_back(level + (floor.flattens ? 0 : slope_at_start));
    }

    const FloorFit fit(body, terrain, soles);
    floor.leaves_heights = mode == FloorMode::none || (mode == FloorMode::automatic && fit.floor_moves());
    if (!floor.leaves_heights) {
        const Signal error = fit.shared_error(held, !floor.flattens);
        floor.lift =
            floor.flattens ? error : beyond_natural(error, fit.is_cleaned_capture() ? second_leniency : 1, body.dt);
        for (int frame = 0; frame < body.frames(); ++frame) {
            floor.lift[frame] = held[frame] != 0 ? 0 : -floor.lift[frame];
        }
    }
    for (int leg = 0; leg < count(body.legs); ++leg) {
        floor.legs.push_back(fit.leg_floor(leg, floor.lift));
    }
    if (!floor.leaves_heights) {
        fit.settle_feet(floor);
    }
    return floor;
}

}  // namespace footplant
