#pragma once

// Motion as a rotation for each joint and a path for the root: SMPL parameters, or a pose on any skeleton.

#include "footplant/io/arrays/rotation_array.h"

namespace footplant::arrays {

/// The rotations of the columns from `first` to before `end`.
struct RotationBlock {
    RotationArray rotations;
    int first = 0;
    int end = 0;
};

/// Adds a take for each sample of the root's `translations`. Throws Error if they have no shape of a path.
void add_takes_of_path(Contents& contents, const NdArray& translations, std::size_t joints, double usual_fps);

struct Pose {
    NdArray* root = nullptr;
    std::size_t samples = 1;
    std::size_t frames = 1;
    double root_scale = 1;              ///< Of a stored translation.
    Path root_offsets;                  ///< By sample: from the translation to the root joint.
    std::vector<RotationBlock> blocks;  ///< A joint is read from the first that has it, and written to all.
    std::vector<int> columns;           ///< By joint, its place in the arrays.

    /// `contents` have their takes.
    Pose(NdArray& translations, const Contents& contents, std::vector<int> joint_columns);

    [[nodiscard]] std::size_t rows() const { return samples * frames; }
    void add(NdArray& array, RotationForm form, int first, int end);
    void bridge(Contents& contents) const;
    /// Throws Error unless the first `length` frames of `sample` can be read, and are more than zeros.
    void check(int sample, int length) const;

    [[nodiscard]] Quat rotation(std::size_t row, int joint) const;
    [[nodiscard]] Vec3 translation(std::size_t row) const { return vector_at(*root, 3 * row) * root_scale; }
    [[nodiscard]] Vec3 position(int sample, int frame) const {
        return translation(sample * frames + frame) + root_offsets[sample];
    }
    void write(int sample, const TrackEdit& edit);

    /// `skeleton` with `offsets`, which are by column. The root rests as it first stands, since the change of axes may
    /// be in its rotation.
    [[nodiscard]] Skeleton skeleton_of_sample(int sample, Skeleton skeleton, const Path& offsets) const;
};

class RotationDocument : public ArrayDocument {
public:
    RotationDocument(Contents contents, Pose pose) : ArrayDocument(std::move(contents)), pose_(std::move(pose)) {}

protected:
    void write(const TakeEdits& take) override;
    [[nodiscard]] const Pose& pose() const { return pose_; }
    [[nodiscard]] std::vector<Track> tracks(int take, const std::vector<int>& joints,
                                            const std::vector<int>& frames) const override;

private:
    Pose pose_;
};

}  // namespace footplant::arrays
