#pragma once

// A character as the analysis sees it: points in world space, with Y up, in metres of the reference body.

#include <array>
#include <cmath>
#include <memory>
#include <optional>
#include <vector>

#include "footplant/core/motion/signal.h"

namespace footplant {

template <typename Value>
struct LegPoints {
    Value hip;
    Value knee;
    Value heel;  ///< The ankle joint.
    Value toe;
    Value tip;   ///< The end of the toe, or the toe again if the rig shows none.
    Value side;  ///< The unit axis about which the shin turns as the knee bends.
};

using LegPose = LegPoints<Vec3>;

struct LegPath : LegPoints<Path> {
    /// Straight under or over the toe, at the height of the lowest skin of the shin and foot. Empty with no skin.
    Path skin;
    /// The points of a robot's sole, each at the bottom of its ball. The lowest gives `skin`. Empty for other bodies.
    std::vector<Path> sole;
    Path forward;  ///< The unit axes of that sole. Both are level while it is flat.
    Path left;

    /// The point whose height shows how near the foot is to the floor.
    [[nodiscard]] const Path& bottom() const { return sole.empty() ? toe : skin; }
    /// The horizontal speed of `point`, which is the toe or the heel; of a sole, that of its stillest point.
    [[nodiscard]] double slide(const Path& point, int interval, double dt) const;
    [[nodiscard]] LegPose at(int frame) const {
        return {hip[frame], knee[frame], heel[frame], toe[frame], tip[frame], side[frame]};
    }
    /// From the toe to the heel.
    [[nodiscard]] Vec3 foot(int frame) const { return heel[frame] - toe[frame]; }
};

/// The points of a leg by which two poses are compared.
inline constexpr std::array leg_joints = {&LegPath::hip, &LegPath::knee, &LegPath::heel, &LegPath::toe};

struct ArmPath {
    Path shoulder;
    Path elbow;
    Path wrist;
};

/// A part other than a foot that a body can rest on.
struct BodyPart {
    Part kind = Part::seat;
    int limb = 0;  ///< Among the arms or the legs.

    [[nodiscard]] bool is_of_arm() const { return kind == Part::hand || kind == Part::elbow; }
};

/// The hands, the knees, the elbows and the seat. All that is "by part" is in this order.
[[nodiscard]] std::vector<BodyPart> parts_of(int arms, int legs);

struct Body {
    double dt = 0;  ///< Seconds from one frame to the next.
    Path pelvis;
    std::vector<LegPath> legs;
    std::vector<ArmPath> arms;  ///< Their paths are emptied once it is known that nothing but the feet rests.
    // Of a robot, as it was read. Otherwise empty.
    Path mass_centre;
    Path underside;  ///< About the lowest point of all that is above its shins.

    [[nodiscard]] bool is_robot() const { return !legs.front().sole.empty(); }
    [[nodiscard]] int frames() const { return count(pelvis); }
    [[nodiscard]] int intervals() const { return frames() - 1; }
    [[nodiscard]] std::vector<BodyPart> parts() const { return parts_of(count(arms), count(legs)); }
    [[nodiscard]] const Path& path(BodyPart part) const;
};

/// Most stages leave a body as it is, and need no copy of it.
using SharedBody = std::shared_ptr<const Body>;

/// `vector` without its height.
[[nodiscard]] inline Vec3 horizontal(const Vec3& vector) {
    return {vector.x(), 0, vector.z()};
}

/// The horizontal speed of a point from frame `interval` to the next.
[[nodiscard]] inline double ground_speed(const Path& path, int interval, double dt) {
    return horizontal(path[interval + 1] - path[interval]).norm() / dt;
}

/// The angle about the up axis from the direction of `from` to that of `to`.
[[nodiscard]] inline double yaw_between(const Vec3& from, const Vec3& to) {
    return std::atan2(from.cross(to).y(), horizontal(from).dot(to));
}

/// How fast `arm` turns about the up axis when its end moves at `velocity`. It fades as the arm stands upright.
[[nodiscard]] inline double yaw_rate(const Vec3& arm, const Vec3& velocity) {
    constexpr double upright = 0.01;
    return arm.cross(velocity).y() / (horizontal(arm).squaredNorm() + square(upright));
}

/// A body made of `of_points(path)` for each path of points in `body`, and `of_directions(path)` for the others.
template <typename OfPoints, typename OfDirections>
[[nodiscard]] Body map_paths(const Body& body, const OfPoints& of_points, const OfDirections& of_directions) {
    const auto of_any = [](const auto& of, const Path& path) { return path.empty() ? Path() : of(path); };
    Body result{body.dt,
                of_points(body.pelvis),
                {},
                {},
                of_any(of_points, body.mass_centre),
                of_any(of_points, body.underside)};
    for (const LegPath& leg : body.legs) {
        result.legs.push_back({{of_points(leg.hip), of_points(leg.knee), of_points(leg.heel), of_points(leg.toe),
                                of_points(leg.tip), of_directions(leg.side)},
                               of_any(of_points, leg.skin),
                               tabulate<Path>(count(leg.sole), [&](int i) { return of_points(leg.sole[i]); }),
                               of_any(of_directions, leg.forward),
                               of_any(of_directions, leg.left)});
    }
    for (const ArmPath& arm : body.arms) {
        result.arms.push_back(
            {of_any(of_points, arm.shoulder), of_any(of_points, arm.elbow), of_any(of_points, arm.wrist)});
    }
    return result;
}

/// A rigid motion in world space.
struct RigidMotion {
    Quat turn = Quat::Identity();
    Vec3 shift = Vec3::Zero();

    [[nodiscard]] Vec3 of(const Vec3& point) const { return turn * point + shift; }
    /// The one with this turn that takes `from` to `to`.
    [[nodiscard]] static RigidMotion taking(const Quat& turn, const Vec3& from, const Vec3& to) {
        return {turn, to - turn * from};
    }
};

/// A turn about the up axis through the origin, then a shift.
struct GroundTransform {
    double cosine = 1;
    double sine = 0;
    Vec3 shift = Vec3::Zero();

    [[nodiscard]] Vec3 turned(const Vec3& vector) const {
        return {cosine * vector.x() + sine * vector.z(), vector.y(), cosine * vector.z() - sine * vector.x()};
    }
    [[nodiscard]] Vec3 moved(const Vec3& point) const { return turned(point) + shift; }
    [[nodiscard]] GroundTransform inverse() const {
        return {cosine, -sine, -GroundTransform{cosine, -sine}.turned(shift)};
    }
    /// `first`, then this.
    [[nodiscard]] GroundTransform after(const GroundTransform& first) const {
        return {cosine * first.cosine - sine * first.sine, sine * first.cosine + cosine * first.sine,
                moved(first.shift)};
    }
};

/// The one of `moves` for a frame. If there are none, nothing moves.
[[nodiscard]] inline GroundTransform move_at(const std::vector<GroundTransform>& moves, int frame) {
    return moves.empty() ? GroundTransform{} : moves[frame];
}

/// By leg, how much higher its toe rests than the lowest of them. The front and hind feet of an animal are built
/// differently; for two legs it is zero.
[[nodiscard]] Signal toe_clearances(const Body& body);

[[nodiscard]] inline Signal heights_of(const Path& path) {
    return tabulate<double>(count(path), [&](int i) { return path[i].y(); });
}

/// The least `value_of(leg)`, by the index of the leg.
template <typename Function>
[[nodiscard]] double least_of_legs(const Body& body, const Function& value_of) {
    double least = INFINITY;
    for (int leg = 0; leg < count(body.legs); ++leg) {
        least = std::min<double>(least, value_of(leg));
    }
    return least;
}

/// Per frame, the height of the lowest toe, or of a robot's lowest sole.
[[nodiscard]] Signal lowest_toe(const Body& body);

/// `body` moved by a transform per frame, or itself if there are none.
[[nodiscard]] SharedBody transformed(const SharedBody& body, const std::vector<GroundTransform>& transforms);
[[nodiscard]] SharedBody transformed(const SharedBody& body, const std::optional<RigidMotion>& motion);
[[nodiscard]] Body slice(const Body& body, FrameRange range);

}  // namespace footplant
