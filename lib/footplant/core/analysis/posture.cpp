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

/// Feet do not bear a body that falls to the floor, or leaps up from it.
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
    add_to(posture.is_down, posture.falls);
}

Thickness thickness_of(Part kind) {
    return part_thicknesses.at(static_cast<std::size_t>(kind));
}

double underside_of(const Body& body, BodyPart part, int frame) {
    return (part.kind == Part::seat ? hips_at(body, frame) : body.path(part)[frame]).y() -
           thickness_of(part.kind).radius;
}

/// The heights that the clearances of a body are taken from, per frame.
struct Underside {
    const Body& body;
    Signal soles;  ///< Of the lowest foot.
    Signal floor;  ///< Of the lowest point of all.

    /// From 0 for a trunk that is upright to 1 for one that is down.
    [[nodiscard]] double flatness(int i) const {
        const double shoulders = (body.arms.empty() ? hips_at(body, i) : shoulders_at(body, i)).y();
        return 1 - smoothstep(0.6 * reference_leg_length, 0.9 * reference_leg_length, shoulders - floor[i]);
    }

    template <typename Height>
    [[nodiscard]] Clearance clearance(const Thickness& own, Height underside_at) const {
        Clearance result{tabulate<double>(body.frames(), [&](int i) { return underside_at(i) - floor[i]; })};
        result.share = tabulate<double>(body.frames(), [&](int i) {
            return result.height[i] / std::lerp(own.upright_play, own.flat_play, flatness(i));
        });
        return result;
    }

    [[nodiscard]] Clearance of_part(BodyPart part) const {
        const Thickness own = thickness_of(part.kind);
        Clearance result = clearance(own, [&](int i) { return underside_of(body, part, i); });
        // In a plank a knee is low, but its own toes hold it up.
        for (int i = 0; i < body.frames() && part.kind == Part::knee; ++i) {
            const double over_toe = underside_of(body, part, i) - body.legs[part.limb].toe[i].y();
            result.share[i] = std::max(result.share[i], over_toe / own.upright_play);
        }
        return result;
    }

    /// Whether the foot of `leg` lies, given the clearances of the `parts`.
    [[nodiscard]] Flags lies(int leg, const std::vector<Clearance>& parts) const {
        const LegPath& path = body.legs[leg];
        if (body.legs.size() > 2) {
            // An animal may stand with its knees low, as a frog does, or with its body under them, as a spider does.
            return lasting(body, shortest_stay, [&](int i) {
                return std::max(path.hip[i].y(), path.knee[i].y()) < floor[i] + off_the_floor;
            });
        }
        const Clearance& knee = parts[count(body.arms) + leg];
        Flags result = lasting(body, shortest_stay, [&](int i) {
            const bool is_on_all_fours =
                flatness(i) > 0.5 && knee.height[i] < off_the_floor &&
                std::ranges::any_of(parts, [&](const Clearance& one) { return one.is_low(i); });
            const bool is_flat =
                std::max(path.hip[i].y(), shoulders_at(body, i).y()) < floor[i] + reference_leg_length / 2;
            return is_on_all_fours || is_flat || path.hip[i].y() < floor[i] + off_the_floor ||
                   soles[i] > floor[i] + off_the_floor / 2;
        });
        const Flags kneels = lasting(body, stride_time, [&](int i) { return knee.is_low(i); });
        add_to(result, kneels);
        return result;
    }
};

}  // namespace

Posture find_posture(const Body& body) {
    const int frames = body.frames();
    const std::vector<BodyPart> parts = body.parts();
    Posture posture{std::vector<Clearance>(parts.size()),
                    std::vector<ToeAndHeel<Clearance>>(body.legs.size()),
                    std::vector(body.legs.size(), Flags(frames)),
                    Flags(frames),
                    Flags(frames),
                    Flags(frames)};
    for (const FrameRange run : runs_where(frames, [&](int i) { return is_seated(body, i); })) {
        fill(posture.sits, run, run.size() * body.dt >= shortest_stay || run.size() == frames);
    }
    const auto heel_of = [&](int leg, int i) { return body.legs[leg].heel[i].y() - heel_thickness.radius; };
    const auto toe_of = [&](int leg, int i) { return body.legs[leg].toe[i].y(); };
    Underside under{body, tabulate<double>(frames, [&](int i) {
                        return least_of_legs(body, [&](int leg) { return std::min(toe_of(leg, i), heel_of(leg, i)); });
                    })};
    under.floor = under.soles;
    bool is_ever_low = false;
    for (const BodyPart part : parts) {
        for (int i = 0; i < frames; ++i) {
            const double own = underside_of(body, part, i);
            under.floor[i] = std::min(under.floor[i], own);
            is_ever_low = is_ever_low || own < under.soles[i] + thickness_of(part.kind).flat_play;
        }
    }
    if (!is_ever_low) {
        return posture;
    }

    std::ranges::transform(parts, posture.parts.begin(), [&](BodyPart part) { return under.of_part(part); });
    for (int leg = 0; leg < count(body.legs); ++leg) {
        posture.feet[leg] = {under.clearance(toe_thickness, [&](int i) { return toe_of(leg, i); }),
                             under.clearance(heel_thickness, [&](int i) { return heel_of(leg, i); })};
        posture.lies[leg] = under.lies(leg, posture.parts);
        add_to(posture.is_down, posture.lies[leg]);
    }
    // Only a hand reaches the floor from a body that is on its feet.
    for (const FrameRange upright : runs_where(frames, [&](int i) { return posture.is_down[i] == 0; })) {
        for (int part = count(body.arms); part < count(parts); ++part) {
            std::fill_n(posture.parts[part].share.begin() + upright.start, upright.size(), INFINITY);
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
