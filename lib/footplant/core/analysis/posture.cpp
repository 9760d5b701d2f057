#include "footplant/core/analysis/posture.h"

#include <utility>

namespace footplant {
namespace {

/// In metres: how far over a toe joint a joint is when both are on the floor, and how much higher it may be found in a
/// body that is upright, and in one that is flat. Capture is least sure of a body that hides its own markers.
struct Thickness {
    double radius = 0;
    double upright_play = 0;
    double flat_play = 0;
};

constexpr Thickness toe_thickness{0, 0.08, 0.13};
constexpr Thickness heel_thickness{0.03, 0.06, 0.08};
/// By Part. A hand may be on its fingertips.
constexpr std::array<Thickness, 4> part_thicknesses = {
    {{0.01, 0.1, 0.13}, {0.03, 0.06, 0.12}, {0.02, 0.06, 0.09}, {0.08, 0.08, 0.06}}};

constexpr double falling_speed = 1;    ///< m/s of the hips, up or down. Nobody lies down so fast.
constexpr double seated_drop = 0.2;    ///< m that a seated body's thighs fall at most from hip to knee.
constexpr double seated_lean = 0.14;   ///< m that its weight is at least behind its heels, where no squat can have it.
constexpr double shortest_stay = 0.4;  ///< s. A shorter dip is a landing, a lunge or a step of a dance.

Vec3 hips_at(const Body& body, int frame) {
    return (body.legs.back().hip[frame] + body.legs[std::max(count(body.legs) - 2, 0)].hip[frame]) / 2;
}

/// With no arms, the trunk is taken to be upright.
Vec3 shoulders_at(const Body& body, int frame) {
    return body.arms.empty() ? Vec3(hips_at(body, frame) + reference_leg_length / 2 * Vec3::UnitY())
                             : Vec3((body.arms.front().shoulder[frame] + body.arms.back().shoulder[frame]) / 2);
}

/// The runs in which `holds(frame)` for `shortest` seconds, with margins that bridge the steps of a crawl and cover
/// getting down and up. One that the clip cuts may be shorter.
template <typename Predicate>
Flags lasting(const Body& body, double shortest, Predicate holds) {
    Flags result(body.frames());
    for (const FrameRange run : runs_where(body.frames(), holds)) {
        const bool cut = run.start == 0 || run.end == body.frames();
        if (run.size() * body.dt >= shortest / (cut ? 4 : 1) || run.size() == body.frames()) {
            fill(result, widened(run, frames_in(shortest_stay / 2, body.dt), body.frames()), true);
        }
    }
    return result;
}

bool is_seated(const Body& body, int frame) {
    const auto is_raised = [&](const LegPath& leg) { return (leg.hip[frame] - leg.knee[frame]).y() < seated_drop; };
    if (body.legs.size() > 2 || !std::ranges::all_of(body.legs, is_raised)) {
        return false;
    }
    const auto middle = [&](Path LegPath::*joint) -> Vec3 {
        return ((body.legs.front().*joint)[frame] + (body.legs.back().*joint)[frame]) / 2;
    };
    const Vec3 hips = hips_at(body, frame);
    const Vec3 shoulders = shoulders_at(body, frame);
    const Vec3 weight = (2 * hips + shoulders + middle(&LegPath::knee)) / 4;
    const Vec3 back = unit_or(horizontal(hips - middle(&LegPath::knee)), Vec3::Zero());
    return (weight - middle(&LegPath::heel)).dot(back) > seated_lean && (shoulders - hips).y() > off_the_floor;
}

/// Feet do not stand under a body that falls to the floor, or leaps up from it.
void add_falls(Posture& posture, const Body& body) {
    const Path hips =
        velocity_of(tabulate<Vec3>(body.frames(), [&](int i) { return hips_at(body, i); }), body.dt, glitch_time / 2);
    const int time = frames_in(stride_time, body.dt);
    for (const FrameRange down : runs_of(posture.is_down)) {
        for (const int edge : {down.start, down.end}) {
            const FrameRange near = widened({edge, edge}, time / 2, count(hips));
            const auto is_fast = [](const Vec3& velocity) { return std::abs(velocity.y()) > falling_speed; };
            if (edge > 0 && edge < body.frames() && std::ranges::any_of(slice(hips, near), is_fast)) {
                fill(posture.falls,
                     edge == down.start ? FrameRange{edge - time, near.end} : FrameRange{near.start, edge + time / 2},
                     true);
            }
        }
    }
    for (const FrameRange fall : runs_of(posture.falls)) {
        fill(posture.is_down, fall, true);
        std::ranges::for_each(posture.lies, [&](Flags& lies) { fill(lies, fall, true); });
    }
}

}  // namespace

Posture find_posture(const Body& body) {
    const int frames = body.frames();
    const std::vector<BodyPart> parts = body.parts();
    const auto thickness = [](BodyPart part) { return part_thicknesses.at(static_cast<std::size_t>(part.kind)); };
    const auto underside = [&](BodyPart part, int i) {
        return (part.kind == Part::seat ? hips_at(body, i) : body.path(part)[i]).y() - thickness(part).radius;
    };
    const Signal soles = tabulate<double>(frames, [&](int i) {
        return least_of_legs(body, [&](int leg) {
            return std::min(body.legs[leg].toe[i].y(), body.legs[leg].heel[i].y() - heel_thickness.radius);
        });
    });
    Signal floor = soles;
    bool is_ever_low = false;
    for (const BodyPart part : parts) {
        for (int i = 0; i < frames; ++i) {
            floor[i] = std::min(floor[i], underside(part, i));
            is_ever_low = is_ever_low || underside(part, i) < soles[i] + thickness(part).flat_play;
        }
    }
    Posture posture{std::vector<Clearance>(parts.size()),
                    std::vector<ToeAndHeel<Clearance>>(body.legs.size()),
                    std::vector(body.legs.size(), Flags(frames)),
                    Flags(frames),
                    Flags(frames),
                    Flags(frames)};
    for (const FrameRange run : runs_where(frames, [&](int i) { return is_seated(body, i); })) {
        fill(posture.sits, run, run.size() * body.dt >= shortest_stay || run.size() == frames);
    }
    if (!is_ever_low) {
        return posture;
    }

    const Signal flatness = tabulate<double>(frames, [&](int i) {
        const double shoulders = body.arms.empty() ? hips_at(body, i).y() : shoulders_at(body, i).y();
        return 1 - smoothstep(0.6 * reference_leg_length, 0.9 * reference_leg_length, shoulders - floor[i]);
    });
    const auto clearance = [&](const Thickness& own, auto underside_at) {
        Clearance result{tabulate<double>(frames, [&](int i) { return underside_at(i) - floor[i]; })};
        result.share = tabulate<double>(
            frames, [&](int i) { return result.height[i] / std::lerp(own.upright_play, own.flat_play, flatness[i]); });
        return result;
    };
    for (int part = 0; part < count(parts); ++part) {
        posture.parts[part] = clearance(thickness(parts[part]), [&](int i) { return underside(parts[part], i); });
    }
    for (int leg = 0; leg < count(body.legs); ++leg) {
        const LegPath& path = body.legs[leg];
        posture.feet[leg] = {
            clearance(toe_thickness, [&](int i) { return path.toe[i].y(); }),
            clearance(heel_thickness, [&](int i) { return path.heel[i].y() - heel_thickness.radius; })};
    }
    // An animal may stand with its knees low, as a frog does, or with its body under them, as a spider does.
    const bool is_animal = body.legs.size() > 2;
    for (int leg = 0; leg < count(body.legs); ++leg) {
        const LegPath& path = body.legs[leg];
        Clearance& knee = posture.parts[count(body.arms) + leg];
        for (int i = 0; i < frames; ++i) {
            // In a plank it is low, but its own toes hold it up.
            const Thickness own = thickness({Part::knee});
            knee.share[i] = std::max(knee.share[i], ((path.knee[i] - path.toe[i]).y() - own.radius) / own.upright_play);
        }
        const Flags kneels = lasting(body, stride_time, [&](int i) { return !is_animal && knee.is_low(i); });
        posture.lies[leg] = lasting(body, shortest_stay, [&](int i) {
            const auto is_low = [&](const Clearance& part) { return part.is_low(i); };
            const bool is_on_all_fours =
                flatness[i] > 0.5 && knee.height[i] < off_the_floor && std::ranges::any_of(posture.parts, is_low);
            const bool is_flat =
                std::max(path.hip[i].y(), shoulders_at(body, i).y()) < floor[i] + reference_leg_length / 2;
            const double top = std::max(path.hip[i].y(), is_animal ? path.knee[i].y() : floor[i]);
            return top < floor[i] + off_the_floor ||
                   (!is_animal && (is_flat || is_on_all_fours || soles[i] > floor[i] + off_the_floor / 2));
        });
        std::ranges::transform(posture.lies[leg], kneels, posture.lies[leg].begin(), std::ranges::max);
        std::ranges::transform(posture.is_down, posture.lies[leg], posture.is_down.begin(), std::ranges::max);
    }
    // Only a hand reaches the floor from a body that is on its feet.
    for (int part = count(body.arms); part < count(parts); ++part) {
        for (int i = 0; i < frames; ++i) {
            posture.parts[part].share[i] += posture.is_down[i] != 0 ? 0 : INFINITY;
        }
    }
    add_falls(posture, body);
    return posture;
}

Contacts without_lying(Contacts contacts, const Posture& posture) {
    for (int leg = 0; leg < count(contacts); ++leg) {
        for (Plants* plants : {&contacts[leg].toe, &contacts[leg].heel}) {
            for (const Plant& plant : std::exchange(*plants, {})) {
                const auto stands = [&](int i) { return posture.lies[leg][plant.start + i] == 0; };
                for (const FrameRange run : runs_where(plant.size(), stands)) {
                    plants->push_back({{plant.start + run.start, plant.start + run.end}, plant.confidence});
                }
            }
        }
    }
    return contacts;
}

bool is_on_body(const Body& body, const Vec3& wrist, int frame, bool is_low) {
    // In metres from the middle of a leg, and of the trunk or the head, with the thickness of the wrist.
    constexpr double leg_radius = 0.14;
    constexpr double trunk_radius = 0.24;
    constexpr double neck_and_head = 0.2;
    const auto touches = [&](const Vec3& from, const Vec3& to, double radius) {
        const Vec3 way = to - from;
        const Vec3 away =
            wrist - from - way * std::clamp((wrist - from).dot(way) / (way.squaredNorm() + 1e-12), 0.0, 1.0);
        return away.norm() < radius && (!is_low || away.y() > radius / 2);
    };
    const Vec3 hips = hips_at(body, frame);
    const Vec3 shoulders = shoulders_at(body, frame);
    return touches(hips, shoulders + neck_and_head * unit_or(shoulders - hips, Vec3::Zero()), trunk_radius) ||
           std::ranges::any_of(body.legs, [&](const LegPath& leg) {
               return touches(leg.hip[frame], leg.knee[frame], leg_radius) ||
                      touches(leg.knee[frame], leg.heel[frame], leg_radius);
           });
}

}  // namespace footplant
