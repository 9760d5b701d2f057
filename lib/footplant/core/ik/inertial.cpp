#include "footplant/core/ik/article.h"

#include "footplant/inertial_lock.h"

namespace footplant {

Point InertialLock::update(const Point& toe, bool planted, double floor, double dt) noexcept {
    const Vec3 input = to_vector(toe);
    const Vec3 input_velocity = started_ && dt > 0 ? Vec3((input - to_vector(last_toe_)) / dt) : Vec3::Zero();
    last_toe_ = toe;
    started_ = true;
    since_switch_ += dt;

    // A cubic Hermite curve from the offset and its velocity to rest at zero.
    constexpr double instant = 1e-9;  // In seconds. It keeps a blend of no time from dividing by zero.
    const double blend = std::max(options_.blend_time, instant);
    const double t = std::min(since_switch_ / blend, 1.0);
    const Vec3 start = to_vector(offset_);
    const Vec3 tangent = to_vector(offset_velocity_) * blend;
    const Vec3 offset = square(1 - t) * ((1 + 2 * t) * start + t * tangent);
    const Vec3 offset_velocity = (1 - t) * ((1 - 3 * t) * tangent - 6 * t * start) / blend;
    const Vec3 position = (locked_ ? to_vector(lock_) : input) + offset;
    const Vec3 velocity = locked_ ? offset_velocity : Vec3(input_velocity + offset_velocity);

    const bool locks = !locked_ && planted && (position - input).norm() < options_.lock_distance;
    const bool unlocks = locked_ && (!planted || (input - to_vector(lock_)).norm() > options_.unlock_distance);
    if (locks) {
        lock_ = toe;
        lock_[up_] = floor;
    }
    if (locks || unlocks) {
        locked_ = locks;
        since_switch_ = 0;
        offset_ = to_point(position - (locks ? to_vector(lock_) : input));
        offset_velocity_ = to_point(locks ? velocity : Vec3(velocity - input_velocity));
    }
    return to_point(position);
}

Targets inertial_targets(const Body& body, const SegmentAnalysis& segment, const InertialOptions& options) {
    const Contacts contacts = unrolled(segment.contacts, segment.loop);
    Targets targets = no_change(body);
    for (int leg = 0; leg < count(body.legs); ++leg) {
        const Flags planted = planted_frames(contacts[leg].toe, body.frames());
        InertialLock lock(options);
        for (int frame = 0; frame < body.frames(); ++frame) {
            const Vec3& toe = body.legs[leg].toe[frame];
            const double floor = segment.floor.leaves_heights ? toe.y() : segment.floor.legs[leg].stand[frame];
            targets.legs[leg].toe[frame] =
                to_vector(lock.update(to_point(toe), planted[frame] != 0, floor, body.dt)) - toe;
        }
        targets.legs[leg].heel = targets.legs[leg].toe;
    }
    return targets;
}

}  // namespace footplant
