#include "footplant/core/analysis/part_schedule.h"

namespace footplant {
namespace {

/// Of the height of a point that lies. It is as that of a captured toe.
constexpr double lying_sureness = 0.04;
/// By Part, the drag on it. A hand holds as a foot does; the others are round, and may roll a little to spare a joint.
constexpr std::array<double, 4> part_drags = {0, 1, 0.3, 0.1};

}  // namespace

void keep_on_floor(SiteSchedule& site, const Path& point, const Clearance& clearance, const Flags& rests,
                   const Signal& lift) {
    for (int i = 0; i < count(point); ++i) {
        site.height.push_back(point[i].y() + lift[i]);
        site.sureness.push_back(count_set(rests, {i - 1, i + 1}) > 0 ? lying_sureness : 0);
        site.least_rise.push_back(clearance.height.empty() ? -INFINITY : lift[i] - clearance.height[i] - 0.01);
    }
}

SiteSchedule schedule_part(const SegmentAnalysis& segment, const Body& body, int part, const Signal& lift,
                           const Effort& effort) {
    const BodyPart which = body.parts()[part];
    const Path& point = body.path(which);
    const Flags& rests = segment.resting[part];
    SiteSchedule site;
    if (segment.posture.parts[part].height.empty() && segment.rests[part].empty()) {
        return site;
    }
    keep_on_floor(site, point, segment.posture.parts[part], rests, lift);
    site.anchor = point;
    site.drag = site.steadiness = Signal(body.intervals());
    site.rest.resize(which.kind == Part::hand ? body.intervals() : 0);
    for (const FrameRange run : runs_of(rests)) {
        // A wall bears a hand in every direction.
        const bool is_braced = which.kind == Part::hand && !segment.posture.parts[part].is_low((run.start + run.end) / 2);
        for (int i = run.start; i < run.end; ++i) {
            const Vec3 move = point[i + 1] - point[i];
            site.anchor[i + 1] = site.anchor[i] + (1 - effort.at(i)) * move;
            site.drag[i] = part_drags.at(static_cast<std::size_t>(which.kind));
            site.steadiness[i] = is_braced ? 1 : 0;
            if (which.kind == Part::hand) {
                site.rest[i] = least_rest + (std::min(i - run.start, run.end - 1 - i) + 0.5) * body.dt;
            }
        }
    }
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
        if ((segment.limbs == Limbs::all || parts[part].kind == Part::knee) &&
            std::ranges::any_of(runs_of(segment.resting[part]), strays)) {
            return true;
        }
    }
    return false;
}

}  // namespace footplant
