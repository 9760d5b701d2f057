#pragma once

// World positions of the joints that a file keeps beside its SMPL parameters. The two together show the body's rest
// joints, and the positions can then follow the parameters.

#include "footplant/io/arrays/pose.h"

namespace footplant::arrays {

/// SMPL's 22 joints in the world, at one frame.
struct SmplFrame {
    Path positions;
    std::vector<Quat> rotations;
};

class StoredJoints {
public:
    /// Whether an array of `shape` has at least SMPL's joints for each row of `pose`.
    [[nodiscard]] static bool could_be(const Shape& shape, const Pose& pose);

    /// Fits a body to each usable take. `usual` are the offsets of a body that it must be near.
    StoredJoints(NdArray& array, const Pose& pose, const Contents& contents, const Path& usual);

    /// As SmplBody::offsets. Empty if the positions are not those of the parameters: in another space, unit or order.
    [[nodiscard]] const Path& offsets(int sample) const { return bodies_[sample].offsets; }
    /// The first `frames` of `sample`, on that body. Empty if there is none.
    [[nodiscard]] std::vector<SmplFrame> posed(const Pose& pose, int sample, int frames) const;
    /// Moves the positions as the body has moved from `before`, which `posed` gave.
    void follow(const Pose& pose, int sample, const std::vector<SmplFrame>& before);

private:
    struct FittedBody {
        Path offsets;
        std::vector<int> parents;  ///< By joint of the array, the one of SMPL's that it moves with.
    };

    /// May be NaN.
    [[nodiscard]] Vec3 point(std::size_t row, int joint) const;
    [[nodiscard]] FittedBody fitted(const Pose& pose, int sample, int frames, const Path& usual) const;
    [[nodiscard]] int parent_of(int joint, const std::vector<std::size_t>& rows,
                                const std::vector<SmplFrame>& frames) const;

    NdArray* array_;
    int joints_;
    std::vector<FittedBody> bodies_;  ///< By sample.
};

}  // namespace footplant::arrays
