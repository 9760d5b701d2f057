#pragma once

// The inertialized lock of Daniel Holden, "Inverse Kinematics and Foot Locking".

#include "footplant/options.h"

namespace footplant {

/// Locks one toe as a game would: frame by frame, with no look ahead and no allocation. Its output follows the input
/// or a fixed point, plus an offset that fades after each switch, so that position and velocity never jump.
class InertialLock {
public:
    /// `up` is the coordinate that is height: 1 for Y, 2 for Z. The distances of `options` are in the caller's units.
    explicit InertialLock(const InertialOptions& options = {}, int up = 1) noexcept : options_(options), up_(up) {}

    /// Takes the animated toe `dt` seconds after the last call, and gives where it should be.
    /// A lock that begins now is at the height `floor`.
    [[nodiscard]] Point update(const Point& toe, bool planted, double floor, double dt) noexcept;

    [[nodiscard]] bool is_locked() const noexcept { return locked_; }
    /// Forgets the past, as after a teleport.
    void reset() noexcept { *this = InertialLock(options_, up_); }

private:
    InertialOptions options_;
    int up_;
    bool started_ = false;
    bool locked_ = false;
    double since_switch_ = 0;
    Point last_toe_{};
    Point lock_{};
    Point offset_{};  ///< At the last switch, as is its velocity.
    Point offset_velocity_{};
};

}  // namespace footplant
