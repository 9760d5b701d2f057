#include "footplant/core/analysis/root_motion.h"

namespace footplant {
namespace {

constexpr double hip_sway = radians(25);  ///< Hips that range over less than this about a steady turn only sway.
constexpr double lowest_jump = 0.1;       ///< m that a body rises or falls in a jump. Less is the bob of a run.
// In seconds, the sigmas that even out the steps of a turn or a climb, and the sway of a walk.
constexpr double step_time = 0.2;
constexpr double sway_time = 0.35;

/// `signal` blurred by `sigma` frames, with the ends that it had.
Signal evened(const Signal& signal, double sigma) {
    const Signal slow = blurred(signal, sigma);
    const double last = std::max(count(signal) - 1, 1);
    return tabulate<double>(count(signal), [&](int i) {
        return slow[i] + std::lerp(signal.front() - slow.front(), signal.back() - slow.back(), i / last);
    });
}

double range_of(const Signal& signal) {
    return std::ranges::max(signal) - std::ranges::min(signal);
}

/// Of the line across the hips. While that is steep, as in a cartwheel, it says nothing.
Signal heading_of(const Body& body, const SegmentAnalysis& segment) {
    const auto across = [&](int i) {
        Vec3 sum = Vec3::Zero();
        for (int leg = 0; leg + 1 < count(body.legs); leg += 2) {
            const Vec3 hips = body.legs[leg + 1].hip[i] - body.legs[leg].hip[i];
            sum += hips.norm() > near_floor / 4 ? hips : Vec3(body.legs[leg + 1].knee[i] - body.legs[leg].knee[i]);
        }
        return unit_or(sum, Vec3::Zero());
    };
    Signal turns(body.frames());
    for (int i = 0; i < body.intervals(); ++i) {
        turns[i + 1] =
            turns[i] + smoothstep(0.3, 0.6, horizontal(across(i)).norm()) * yaw_between(across(i), across(i + 1));
    }
    const Signal steady = tabulate<double>(body.frames(), [&](int i) { return turns.back() * i / body.intervals(); });
    Signal sway = turns;
    std::ranges::transform(turns, steady, sway.begin(), std::minus<>());
    const double sigma = (segment.travel.path.empty() ? step_time : sway_time) / body.dt;
    const bool ends_turned = std::abs(turns.back()) > hip_sway;
    // Hips that twist in an attack or a cycle, and come back, take no turn.
    if (range_of(blurred(sway, sigma)) > hip_sway && (ends_turned || !segment.loop.exists())) {
        return evened(turns, sigma);
    }
    return ends_turned ? steady : Signal(body.frames());
}

/// Per frame, the height of what the feet stand on. It runs straight from one plant to the next, and is NaN throughout
/// if there is none.
Signal levels_of(const SegmentAnalysis& segment, const Flags& is_down) {
    Signal levels(is_down.size(), NAN);
    for (int i = 0; i < count(levels); ++i) {
        const int at = segment.loop.margin + i;
        double lowest = INFINITY;
        for (int leg = 0; leg < count(segment.floor.legs) && is_down[i] != 0; ++leg) {
            lowest = std::min(lowest, segment.floor.legs[leg].stand[at] - segment.terrain.clearances[leg]);
            levels[i] = lowest;
        }
    }
    for (const auto [start, end] : runs_where(count(levels), [&](int i) { return is_down[i] == 0; })) {
        const double from = levels[start > 0 ? start - 1 : std::min(end, count(levels) - 1)];
        const double to = end < count(levels) ? levels[end] : from;
        for (int i = start; i < end; ++i) {
            levels[i] = std::lerp(from, to, (i - start + 1.0) / (end - start + 1));
        }
    }
    return levels;
}

/// How far the body is over the straight line from its take-off to its landing: what its pelvis and its feet share, so
/// that neither a crouch nor a tuck counts. An end that the clip cuts off is taken to be at the height of the other.
Signal arc_of(const Body& body, FrameRange flight) {
    const int before = flight.start > 0 ? flight.start - 1 : flight.end % body.frames();
    const int after = flight.end < body.frames() ? flight.end : before;
    const auto lowest = [&](int i) { return least_of_legs(body, [&](int leg) { return body.legs[leg].toe[i].y(); }); };
    return tabulate<double>(flight.size(), [&](int i) {
        const auto over_line = [&](const auto& height) {
            return height(flight.start + i) - std::lerp(height(before), height(after), (i + 1.0) / (flight.size() + 1));
        };
        return shared_part(over_line(lowest), over_line([&](int frame) { return body.pelvis[frame].y(); }));
    });
}

Signal rise_of(const SegmentAnalysis& segment, const Body& body) {
    Flags is_down(body.frames());
    for (const Plants& steps : segment.floor.legs.empty() ? std::vector<Plants>() : segment.footsteps) {
        std::ranges::for_each(plants_within(steps, segment.loop.own()),
                              [&](const Plant& step) { fill(is_down, step, true); });
    }
    Signal rise = std::ranges::max(is_down) != 0 ? levels_of(segment, is_down) : Signal(body.frames());
    Flags jumps(body.frames());
    for (const FrameRange flight : runs_where(body.frames(), [&](int i) { return is_down[i] == 0; })) {
        const Signal arc = arc_of(body, flight);
        if (std::max(std::ranges::max(arc), -std::ranges::min(arc)) > lowest_jump && !segment.ground.moves()) {
            std::transform(arc.begin(), arc.end(), rise.begin() + flight.start, rise.begin() + flight.start,
                           std::plus<>());
            fill(jumps, flight, true);
        }
    }
    for (const FrameRange walk : runs_where(body.frames(), [&](int i) { return jumps[i] == 0; })) {
        std::ranges::copy(evened(slice(rise, walk), step_time / body.dt), rise.begin() + walk.start);
    }
    const bool shows = range_of(rise) > lowest_jump;
    const auto from_start = [&, start = rise.front()](int i) { return shows ? rise[i] - start : 0; };
    const auto climbed = [&](int i) { return segment.loop.travel.y() * i / segment.loop.period; };
    return segment.loop.travel.y() != 0 ? tabulate<double>(body.frames(), climbed)
                                        : tabulate<double>(body.frames(), from_start);
}

/// `parts` of the root motion of a segment. The others are zero.
RootMotion parts_of(const SegmentAnalysis& segment, const RootParts& parts) {
    const SharedBody body = transformed(segment.body, segment.levelling);
    const int frames = body->frames();
    RootMotion motion{Path(frames, Vec3::Zero()), parts.turn ? heading_of(*body, segment) : Signal(frames),
                      parts.rise ? rise_of(segment, *body) : Signal(frames)};
    // A turn or a jump that is taken out is to end where it began, however short its way.
    const bool is_action = range_of(motion.heading) > 0 || range_of(motion.rise) > 0;
    const Vec3 net = horizontal(body->pelvis.back() - body->pelvis.front());
    const Path& path = segment.travel.path;
    for (int i = 0; i < frames && parts.travel; ++i) {
        motion.travel[i] =
            !path.empty() ? Vec3(path[i] - path.front()) : Vec3((is_action ? 1.0 : 0.0) * i / (frames - 1) * net);
    }
    return motion;
}

}  // namespace

RootMotion root_motion_of(const SegmentAnalysis& segment) {
    RootMotion motion = parts_of(segment, {true, true, true});
    const Vec3 start = horizontal(segment.body->pelvis.front());
    double turn = 0;
    for (int i = 0; i < segment.loop.frames && segment.ground.moves(); ++i) {
        const int at = segment.loop.margin + i;
        motion.travel[i] = segment.transforms[at].moved(start) - start;
        motion.heading[i] += turn;
        turn -= i + 1 < segment.loop.frames ? segment.ground.turn_at(at) * segment.body->dt : 0;
    }
    return motion;
}

void remove_root_motion(std::vector<SegmentAnalysis>& segments, const RootParts& parts) {
    for (SegmentAnalysis& segment : segments) {
        if (segment.ground.moves()) {
            continue;
        }
        const auto [travel, heading, rise] = parts_of(segment, parts);
        const RootParts found{extent_of(travel, {0, count(travel)}) > 0, range_of(heading) > 0, range_of(rise) > 0};
        const Vec3 own = horizontal(segment.body->pelvis.front());
        const Vec3 start = found.travel ? horizontal(segments.front().body->pelvis.front()) : own;
        // The body turns about its path, whether or not that is taken out.
        const Path way = parts.travel ? travel : parts_of(segment, {true, parts.turn, false}).travel;
        segment.removed = found;
        for (int i = 0; i < count(travel) && found.any(); ++i) {
            GroundTransform move{std::cos(heading[i]), -std::sin(heading[i])};
            move.shift = start + way[i] - travel[i] - rise[i] * Vec3::UnitY() - move.turned(own + way[i]);
            segment.removal.push_back(move);
        }
    }
}

}  // namespace footplant
