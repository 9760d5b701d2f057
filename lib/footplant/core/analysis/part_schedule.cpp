#include "footplant/core/analysis/part_schedule.h"

namespace footplant {
namespace {

/// Of the height of a point that lies. It is as that of a captured toe.
constexpr double lying_confidence = 0.04;
/// m by which a point may dip below the lowest point of the body.
constexpr double deepest_lie = 0.01;

/// By Part, in m/s: what it moves faster than this over the ground is its roll, and stays. A hand is planted as a foot
/// is. The others are round, and roll as their limbs turn.
constexpr std::array<double, 4> fastest_slides = {INFINITY, 0.06, 0.04, 0.04};

/// Per interval of a `rest`, the move that is to stay: what a point does of its own, beyond `fastest_slide` and without
/// its jitter. If that speed is zero, the point only loses the `slip` that it has a share in, and slides no more.
Path rolls_of(const Path& point, FrameRange rest, const Path& slip, double dt, double fastest_slide) {
    const Path own = tabulate<Vec3>(rest.size(), [&](int n) {
        const int i = rest.start + n;
        const Vec3 move = point[i + 1] - point[i];
        return horizontal(move - slip[i] * std::clamp(move.dot(slip[i]) / (slip[i].squaredNorm() + 1e-12), 0.0, dt));
    });
    Path rolls = fastest_slide > 0 ? blurred(own, glitch_time / dt) : own;
    for (Vec3& roll : rolls) {
        roll *= 1 - std::min(fastest_slide * dt / (roll.norm() + 1e-12), 1.0);
    }
    return rolls;
}

}  // namespace

void keep_on_floor(SiteSchedule& site, const Path& point, const Clearance& clearance, const Flags& rests,
                   const Signal& lift) {
    for (int i = 0; i < count(point); ++i) {
        site.height.push_back(point[i].y() + lift[i]);
        site.confidence.push_back(count_set(rests, {i - 1, i + 1}) > 0 ? lying_confidence : 0);
        site.least_rise.push_back(clearance.height.empty() ? -INFINITY : lift[i] - clearance.height[i] - deepest_lie);
    }
}

SiteSchedule schedule_part(const SegmentAnalysis& segment, const Body& body, int part, const Path& slip,
                           const Signal& lift, const Effort& effort) {
    const BodyPart which = body.parts()[part];
    const Path& point = body.path(which);
    const Flags& rests = segment.resting[part];
    SiteSchedule site;
    if (segment.posture.parts[part].height.empty() && segment.rests[part].empty()) {
        return site;
    }
    keep_on_floor(site, point, segment.posture.parts[part], rests, lift);
    const double fastest_slide =
        segment.limbs == Limbs::all ? fastest_slides.at(static_cast<std::size_t>(which.kind)) : 0;
    Path errors(body.intervals(), Vec3::Zero());
    site.drag = site.steadiness = Signal(body.intervals());
    site.rest.resize(which.kind == Part::hand ? body.intervals() : 0);
    for (const FrameRange run : runs_of(rests)) {
        const Path rolls = rolls_of(point, run, slip, body.dt, fastest_slide);
        for (int i = run.start; i < run.end; ++i) {
            errors[i] = effort.at(i) * (point[i + 1] - point[i] - rolls[i - run.start]);
            site.drag[i] = which.kind == Part::hand ? 0 : 1;
            // A wall bears a hand in every direction.
            site.steadiness[i] = segment.posture.is_braced(part, which.kind, run) ? 1 : 0;
            if (which.kind == Part::hand) {
                site.rest[i] = least_rest + (std::min(i - run.start, run.end - 1 - i) + 0.5) * body.dt;
            }
        }
    }
    site.anchor = integrated(body.intervals(), 1, [&](int i) -> Vec3 { return point[i + 1] - point[i] - errors[i]; });
    return site;
}

bool parts_stray(const SegmentAnalysis& segment, const Body& body) {
    const std::vector<BodyPart> parts = body.parts();
    for (int part = 0; part < count(parts); ++part) {
        const auto strays = [&](FrameRange run) {
            const Path& point = body.path(parts[part]);
            const auto at = [&](int i) { return horizontal(point[run.start + i]); };
            return extent_of(tabulate<Vec3>(run.size() + 1, at), {0, run.size() + 1}) > unseen_error;
        };
        // A clip that has been cleaned has the roll of the other parts left in it.
        const bool counts = parts[part].kind == Part::hand || !segment.damage.is_cleaned();
        if (segment.limbs == Limbs::all && counts && std::ranges::any_of(runs_of(segment.resting[part]), strays)) {
            return true;
        }
    }
    return false;
}

}  // namespace footplant
