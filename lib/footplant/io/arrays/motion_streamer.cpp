// The 272 features of Xiao et al., "MotionStreamer: Streaming Motion Generation via Diffusion-based Autoregressive
// Model in Causal Latent Space" (2025). They hold SMPL-X's joints both as positions and as rotations.

#include "footplant/core/motion/body.h"
#include "footplant/io/arrays/feature_array.h"
#include "footplant/io/arrays/joint_orders.h"
#include "footplant/io/arrays/rotation_array.h"

namespace footplant::arrays {
namespace {

/// Where each part of a frame begins. A change is from the frame before, and a rotation is two rows of its matrix.
namespace streamer {
constexpr int step = 0;         // Of the root, along x and z of the earlier frame's heading.
constexpr int turn = 2;         // The change of the rotation that takes the heading out.
constexpr int positions = 8;    // From the ground under the root, without the heading.
constexpr int velocities = 74;  // The change of those.
constexpr int rotations = 140;  // Local. The root's is without the heading.
}  // namespace streamer

/// The space of one frame's features. A model's turns are not quite about Y, and its authors' code keeps that tilt.
struct FrameSpace {
    Mat3 from_world = Mat3::Identity();
    Vec3 ground = Vec3::Zero();
};

double heading_of(const Quat& rotation) {
    const Vec3 ahead = rotation * Vec3::UnitZ();
    return std::atan2(ahead.x(), ahead.z());
}

class StreamerFeatures : public Positions {
public:
    explicit StreamerFeatures(FeatureArray features) : features_(std::move(features)) {}

    [[nodiscard]] std::vector<Path> read(int sample, const std::vector<int>& frames) const override {
        const std::vector<FrameSpace> spaces = spaces_of(sample, frames.back() + 1);
        return tabulate<Path>(smpl_joints, [&](int joint) {
            return tabulate<Vec3>(count(frames), [&](int i) -> Vec3 {
                const auto& [from_world, ground] = spaces[frames[i]];
                return ground + from_world.transpose() * local_position(sample, frames[i], joint);
            });
        });
    }

    [[nodiscard]] bool has_rotations() const override { return true; }

    [[nodiscard]] std::vector<std::vector<Quat>> rotations(int sample, const std::vector<int>& frames) const override {
        const std::vector<FrameSpace> spaces = spaces_of(sample, frames.back() + 1);
        std::vector<std::vector<Quat>> world(smpl_joints);
        for (int joint = 0; joint < smpl_joints; ++joint) {
            world[joint] = tabulate<Quat>(count(frames), [&](int i) {
                const Quat above =
                    joint == 0 ? Quat(Mat3(spaces[frames[i]].from_world.transpose())) : world[smpl_parents[joint]][i];
                return above * rotation_at(sample, frames[i], streamer::rotations + 6 * joint);
            });
        }
        return world;
    }

    /// The root of frame 0 is over the origin by definition, so a move of it along the ground moves the whole clip
    /// back.
    void move(int sample, const PoseChange& change) override {
        const std::vector<Path>& moves = change.moves;
        const int frames = count(moves.front());
        const std::vector<FrameSpace> before = spaces_of(sample, frames);
        std::vector<FrameSpace> after = before;
        for (const TrackEdit& edit : change.edits) {
            for (int frame = 0; frame < count(edit.turn); ++frame) {
                write_turn(sample, frame, edit.joint, edit.turn[frame], after[frame].from_world);
            }
        }
        bool was_moved = false;
        for (int frame = 0; frame < frames; ++frame) {
            after[frame].ground += horizontal(moves[0][frame]);
            write_space(sample, frame, before, after);
            const bool is_moved = write_positions(sample, frame, moves, before[frame], after[frame]);
            for (int joint = 0; joint < smpl_joints && frame > 0 && (is_moved || was_moved); ++joint) {
                features_.set_triple(sample, frame, streamer::velocities + 3 * joint,
                                     local_position(sample, frame, joint) - local_position(sample, frame - 1, joint));
            }
            was_moved = is_moved;
        }
    }

    /// Whether the turns are about Y, and the joints make a body.
    [[nodiscard]] bool are_unnormalised(int sample, int frames) const {
        constexpr double most_error = 0.25;
        const std::vector<int> samples = sample_frames(frames);
        const auto keeps_up = [&](int frame) {
            return (features_.triple(sample, frame, streamer::turn + 3) - Vec3::UnitY()).norm() < most_error;
        };
        return std::ranges::all_of(samples, keeps_up) && has_legs_of(smpl_order(), read(sample, samples));
    }

private:
    [[nodiscard]] Vec3 local_position(int sample, int frame, int joint) const {
        return features_.triple(sample, frame, streamer::positions + 3 * joint);
    }

    [[nodiscard]] Quat rotation_at(int sample, int frame, int column) const {
        const Mat3 rows =
            gram_schmidt(features_.triple(sample, frame, column), features_.triple(sample, frame, column + 3));
        return rows.determinant() > 0 ? Quat(rows).normalized().conjugate() : Quat::Identity();
    }

    void set_rotation(int sample, int frame, int column, const Mat3& rotation) {
        features_.set_triple(sample, frame, column, rotation.row(0));
        features_.set_triple(sample, frame, column + 3, rotation.row(1));
    }

    [[nodiscard]] std::vector<FrameSpace> spaces_of(int sample, int frames) const {
        std::vector<FrameSpace> spaces;
        for (FrameSpace space; count(spaces) < frames; spaces.push_back(space)) {
            const int frame = count(spaces);
            const Vec3 step(features_.at(sample, frame, streamer::step), 0,
                            features_.at(sample, frame, streamer::step + 1));
            space.ground += horizontal(space.from_world.transpose() * step);
            space.from_world = rotation_at(sample, frame, streamer::turn) * space.from_world;
        }
        return spaces;
    }

    /// What a turn of the root adds to its heading goes into `from_world`.
    void write_turn(int sample, int frame, int joint, const Quat& turn, Mat3& from_world) {
        if (is_identity(turn)) {
            return;
        }
        const int column = streamer::rotations + 6 * joint;
        const Quat old = rotation_at(sample, frame, column);
        Quat rotation = turn * old;
        if (joint == 0) {
            rotation = Quat(from_world) * turn * Quat(from_world).conjugate() * old;
            const Quat back(Eigen::AngleAxisd(heading_of(old) - heading_of(rotation), Vec3::UnitY()));
            rotation = back * rotation;
            from_world = back * from_world;
        }
        set_rotation(sample, frame, column, rotation.normalized().toRotationMatrix());
    }

    void write_space(int sample, int frame, const std::vector<FrameSpace>& before,
                     const std::vector<FrameSpace>& after) {
        const auto turn_in = [&](const std::vector<FrameSpace>& spaces) -> Mat3 {
            return spaces[frame].from_world * (frame > 0 ? spaces[frame - 1] : FrameSpace()).from_world.transpose();
        };
        const auto step_in = [&](const std::vector<FrameSpace>& spaces) -> Eigen::Vector2d {
            const std::array level = {0, 2};
            const Eigen::Matrix2d to_world = spaces[frame - 1].from_world.transpose()(level, level);
            return to_world.inverse() * (spaces[frame].ground - spaces[frame - 1].ground)(level);
        };
        if ((turn_in(after) - turn_in(before)).norm() > FeatureArray::rounding) {
            set_rotation(sample, frame, streamer::turn, turn_in(after));
        }
        for (int axis = 0; axis < 2 && frame > 0; ++axis) {
            features_.add(sample, frame, streamer::step + axis, (step_in(after) - step_in(before))[axis]);
        }
    }

    /// Whether any has changed.
    bool write_positions(int sample, int frame, const std::vector<Path>& moves, const FrameSpace& before,
                         const FrameSpace& after) {
        bool is_moved = false;
        for (int joint = 0; joint < smpl_joints; ++joint) {
            const Vec3 old = local_position(sample, frame, joint);
            const Vec3 from_ground =
                before.from_world.transpose() * old + moves[joint][frame] - (after.ground - before.ground);
            const Vec3 change = after.from_world * from_ground - old;
            for (int axis = 0; axis < 3; ++axis) {
                features_.add(sample, frame, streamer::positions + 3 * joint + axis, change[axis]);
            }
            is_moved = is_moved || change.norm() > FeatureArray::rounding;
        }
        return is_moved;
    }

    FeatureArray features_;
};

}  // namespace

std::unique_ptr<Positions> open_motion_streamer(Contents& contents, NdArray& array, const Layout& layout,
                                                const std::filesystem::path& mean) {
    FeatureArray features(array, layout);
    auto positions = std::make_unique<StreamerFeatures>(features);
    const auto are_unnormalised = [&] {
        return holds_for_most_takes(contents, std::bind_front(&StreamerFeatures::are_unnormalised, positions.get()));
    };
    features.denormalise_if_needed(contents, mean, "MotionStreamer", are_unnormalised);
    return positions;
}

}  // namespace footplant::arrays
