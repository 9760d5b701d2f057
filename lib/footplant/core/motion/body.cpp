#include "footplant/core/motion/body.h"

namespace footplant {

std::vector<BodyPart> parts_of(int arms, int legs) {
    std::vector<BodyPart> parts;
    for (const auto& [kind, limbs] :
         {std::pair{Part::hand, arms}, {Part::knee, legs}, {Part::elbow, arms}, {Part::seat, 1}}) {
        for (int limb = 0; limb < limbs; ++limb) {
            parts.push_back({kind, limb});
        }
    }
    return parts;
}

double LegPath::slide(const Path& point, int interval, double dt) const {
    double least = ground_speed(sole.empty() ? point : sole.front(), interval, dt);
    for (int i = 1; i < count(sole); ++i) {
        least = std::min(least, ground_speed(sole[i], interval, dt));
    }
    return least;
}

const Path& Body::path(BodyPart part) const {
    if (part.is_of_arm()) {
        return part.kind == Part::hand ? arms[part.limb].wrist : arms[part.limb].elbow;
    }
    return part.kind == Part::knee ? legs[part.limb].knee : pelvis;
}

Signal toe_clearances(const Body& body) {
    Signal clearances(body.legs.size());
    if (body.legs.size() <= 2) {
        return clearances;
    }
    constexpr double mostly_down = 0.15;
    for (int leg = 0; leg < count(clearances); ++leg) {
        const Path& toe = body.legs[leg].toe;
        clearances[leg] =
            quantile(tabulate<double>(body.frames(), [&](int frame) { return toe[frame].y(); }), mostly_down);
    }
    // The lower of a pair speaks for both, since one paw may be held up throughout.
    for (int leg = 0; leg + 1 < count(clearances); leg += 2) {
        clearances[leg] = clearances[leg + 1] = std::min(clearances[leg], clearances[leg + 1]);
    }
    const double lowest = quantile(clearances, 0);
    constexpr double rearing = 0.25;
    for (double& clearance : clearances) {
        clearance = clearance - lowest < rearing ? clearance - lowest : 0;
    }
    return clearances;
}

Signal lowest_toe(const Body& body) {
    return tabulate<double>(body.frames(), [&](int i) {
        return least_of_legs(body, [&](int leg) { return body.legs[leg].bottom()[i].y(); });
    });
}

SharedBody transformed(const SharedBody& body, const std::vector<GroundTransform>& transforms) {
    const auto points = [&](const Path& path) {
        return tabulate<Vec3>(count(path), [&](int frame) { return transforms[frame].moved(path[frame]); });
    };
    const auto directions = [&](const Path& path) {
        return tabulate<Vec3>(count(path), [&](int frame) { return transforms[frame].turned(path[frame]); });
    };
    return transforms.empty() ? body : std::make_shared<Body>(map_paths(*body, points, directions));
}

SharedBody transformed(const SharedBody& body, const std::optional<RigidMotion>& motion) {
    const auto moved = [](const RigidMotion& move) {
        return [=](const Path& path) { return tabulate<Vec3>(count(path), [&](int i) { return move.of(path[i]); }); };
    };
    return motion ? std::make_shared<Body>(map_paths(*body, moved(*motion), moved({motion->turn}))) : body;
}

Body slice(const Body& body, FrameRange range) {
    const auto part = [&](const Path& path) { return slice(path, range); };
    return map_paths(body, part, part);
}

}  // namespace footplant
