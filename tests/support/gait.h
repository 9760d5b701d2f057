#pragma once

// The gait generator: a body that acts out a choreography, so that its true contacts are known.

#include <string>

#include "footplant/core/motion/clip.h"
#include "footplant/options.h"
#include "support/choreography.h"

namespace footplant::test {

/// In metres, with Y up. Joint 0 is the hips.
struct Gait {
    Skeleton skeleton;
    Clip clip;
    double fps = 30;
    std::array<FootLabels, 2> truth;

    [[nodiscard]] int frames() const { return clip.frames(); }
    /// The world position of the joint with this name at every frame.
    [[nodiscard]] std::vector<Vec3> path(std::string_view joint) const;
};

[[nodiscard]] Gait perform(const Choreography& choreography, double fps = 30);

/// With `offset(time)` added to the hips' position.
[[nodiscard]] Gait with_root_offset(Gait gait, const std::function<Vec3(double)>& offset);
/// With the hips' horizontal travel `factor` times as far. Zero pins them.
[[nodiscard]] Gait with_root_scale(Gait gait, double factor);
/// Less a steady velocity: what an in-place cycle is made from.
[[nodiscard]] Gait on_treadmill(Gait gait, const Vec3& velocity);
/// With thighs and shins `factor` times as long, the same rotations, and the hips lowered to match.
[[nodiscard]] Gait with_leg_scale(Gait gait, double factor);

/// How a gait is put into a file.
struct FileForm {
    enum class Travel { on_hips, on_root_bone, on_parent };

    double units_per_metre = 100;
    bool z_up = false;
    Travel travel = Travel::on_hips;

    /// From the gait's space to the file's.
    [[nodiscard]] Quat rotation() const;
};

[[nodiscard]] std::string bvh_text(const Gait& gait, const FileForm& form = {});

}  // namespace footplant::test
