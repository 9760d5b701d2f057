#include "footplant/core/analysis/soles.h"

namespace footplant {
namespace {

// Speeds, of the heel about the toe and of the toe upward, at which a foot is a good third as firm.
constexpr double firm_roll = 0.3;
constexpr double firm_rise = 0.2;
constexpr double faint = 1e-3;
// The point that keeps its height as the foot rolls is between these shares of the way from the toe to the heel.
constexpr double foremost_pivot = -0.4;
constexpr double hindmost_pivot = 0.5;
/// A heel that moves by less than this within its plants says little about where that is.
constexpr double telling_heel_lift = 0.002;

Signal firmness_of(const LegPath& leg, const Plants& plants, double dt) {
    const int frames = count(leg.toe);
    const int radius = sparse_stride(dt);
    Signal firmness(frames);
    for (const Plant& plant : plants) {
        for (int frame = plant.start; frame < plant.end; ++frame) {
            const FrameRange around = widened({frame, frame + 1}, radius, frames);
            const int last = around.end - 1;
            const double roll = (leg.foot(last) - leg.foot(around.start)).squaredNorm() / square(firm_roll);
            const double rise = square((leg.toe[last].y() - leg.toe[around.start].y()) / firm_rise);
            firmness[frame] = faint + bell((roll + rise) / square((last - around.start) * dt));
        }
    }
    return firmness;
}

/// By regression of the toe's height on the heel's lift. A steady rise within a plant is drift, and is left out.
double pivot_share(const LegPath& leg, const Plants& plants) {
    double together = 0;
    double spread = faint * faint;
    for (const Plant& plant : plants) {
        const auto later = [&](int frame) { return frame - (plant.start + plant.end - 1) / 2.0; };
        double mean = 0;
        double trend = 0;
        double times = faint;
        for (int frame = plant.start; frame < plant.end; ++frame) {
            mean += leg.foot(frame).y() / plant.size();
            trend += leg.foot(frame).y() * later(frame);
            times += square(later(frame));
        }
        for (int frame = plant.start; frame < plant.end; ++frame) {
            const double lift = leg.foot(frame).y() - mean - later(frame) * trend / times;
            together += lift * (leg.toe[frame].y() - leg.toe[plant.start].y());
            spread += square(lift) + square(telling_heel_lift);
        }
    }
    return std::clamp(-together / spread, foremost_pivot, hindmost_pivot);
}

}  // namespace

Sole sole_of(const LegPath& leg, const Plants& toe_plants, double dt) {
    Sole sole{.firmness = firmness_of(leg, toe_plants, dt)};
    const auto above_toe = [&](const Path& point, double share) {
        std::vector<Weighted> heights;
        for (const Plant& plant : toe_plants) {
            for (int frame = plant.start; frame < plant.end; frame += sparse_stride(dt)) {
                heights.push_back({point[frame].y() - leg.toe[frame].y(), sole.firmness[frame]});
            }
        }
        return quantile(std::move(heights), share);
    };
    constexpr double mostly_down = 0.3;
    sole.heel = above_toe(leg.heel, mostly_down);
    sole.tip = above_toe(leg.tip, 1 - mostly_down);
    const double share = pivot_share(leg, toe_plants);
    sole.height = tabulate<double>(
        count(leg.toe), [&](int frame) { return leg.toe[frame].y() + share * (leg.foot(frame).y() - sole.heel); });
    return sole;
}

}  // namespace footplant
