// The features of HumanML3D: Guo et al., "Generating Diverse and Natural 3D Human Motions from Text" (2022).

#include "footplant/core/motion/body.h"
#include "footplant/io/arrays/feature_array.h"
#include "footplant/io/arrays/joint_orders.h"

namespace footplant::arrays {
namespace {

// Where each part of a frame begins.
constexpr int half_turn_at = 0;
constexpr int step_at = 1;
constexpr int height_at = 3;
constexpr int offsets_at = 4;
constexpr int rotations_at = 67;
constexpr int velocities_at = 193;
constexpr int contacts_at = 259;

constexpr std::array contact_joints = {7, 10, 8, 11};
/// The format's own contact: a squared step under this, in m².
constexpr double contact_step = 0.002;

/// The frame in which the features of one moment are given.
struct Heading {
    Mat3 basis = Mat3::Identity();
    Vec3 ground = Vec3::Zero();
};

/// A joint, and the direction of the bone that ends in it when nothing is turned.
struct FeatureBone {
    int joint = 0;
    Vec3 direction;
};

/// Each chain's rotations start afresh from the heading.
const std::vector<std::vector<FeatureBone>>& feature_chains() {
    static const Vec3 left = Vec3::UnitX();
    static const Vec3 up = Vec3::UnitY();
    static const Vec3 ahead = Vec3::UnitZ();
    static const std::vector<std::vector<FeatureBone>> chains = {{{1, left}, {4, -up}, {7, -up}, {10, ahead}},
                                                                 {{2, -left}, {5, -up}, {8, -up}, {11, ahead}},
                                                                 {{3, up}, {6, up}, {9, up}, {12, up}, {15, ahead}},
                                                                 {{13, left}, {16, -up}, {18, -up}, {20, -up}},
                                                                 {{14, -left}, {17, -up}, {19, -up}, {21, -up}}};
    return chains;
}

class Features : public Positions {
public:
    explicit Features(FeatureArray columns) : columns_(std::move(columns)) {}

    [[nodiscard]] std::vector<Path> read(int sample, const std::vector<int>& frames) const override {
        const std::vector<Heading> headings = headings_of(sample, frames.back() + 1);
        return tabulate<Path>(smpl_joints, [&](int joint) {
            return tabulate<Vec3>(count(frames), [&](int i) -> Vec3 {
                const int frame = frames[i];
                const Vec3 local = joint == 0 ? Vec3(0, columns_.at(sample, frame, height_at), 0)
                                              : columns_.triple(sample, frame, offsets_at + 3 * (joint - 1));
                return headings[frame].ground + headings[frame].basis * local;
            });
        });
    }

    /// The root of frame 0 is over the origin by definition, so a move of it along the ground moves the whole clip
    /// back.
    void move(int sample, const PoseChange& change) override {
        const std::vector<Path>& moves = change.moves;
        const int frames = count(moves.front());
        const std::vector<Heading> headings = headings_of(sample, frames);
        const auto on_ground = [&](int frame) { return horizontal(moves[0][frame]); };
        for (int frame = 0; frame < frames; ++frame) {
            columns_.add(sample, frame, height_at, moves[0][frame].y());
            for (int joint = 1; joint < smpl_joints; ++joint) {
                const Vec3 local = headings[frame].basis.transpose() * (moves[joint][frame] - on_ground(frame));
                for (int axis = 0; axis < 3; ++axis) {
                    columns_.add(sample, frame, offsets_at + 3 * (joint - 1) + axis, local[axis]);
                }
            }
            if (frame > 0) {
                const Vec3 step = headings[frame].basis.transpose() * (on_ground(frame) - on_ground(frame - 1));
                columns_.add(sample, frame - 1, step_at, step.x());
                columns_.add(sample, frame - 1, step_at + 1, step.z());
            }
        }
        const std::vector<Path> paths = read(sample, tabulate<int>(frames, std::identity()));
        for (int frame = 0; frame < frames; ++frame) {
            write_rotations(sample, frame, headings[frame], paths, moves);
            const auto is_moved = [&](const Path& path) {
                return !path[frame].isZero(0) || !path[frame + 1].isZero(0);
            };
            if (frame + 1 < frames && std::ranges::any_of(moves, is_moved)) {
                write_steps(sample, frame, headings[frame], paths);
            }
        }
    }

private:
    [[nodiscard]] std::vector<Heading> headings_of(int sample, int frames) const {
        std::vector<Heading> headings(frames);
        double angle = 0;
        for (int frame = 1; frame < frames; ++frame) {
            angle -= 2 * columns_.at(sample, frame - 1, half_turn_at);
            const Mat3 basis = Eigen::AngleAxisd(angle, Vec3::UnitY()).toRotationMatrix();
            const Vec3 step(columns_.at(sample, frame - 1, step_at), 0, columns_.at(sample, frame - 1, step_at + 1));
            headings[frame] = {basis, headings[frame - 1].ground + basis * step};
        }
        return headings;
    }

    /// As the data set makes them: each bone takes the shortest turn from its direction at rest.
    void write_rotations(int sample, int frame, const Heading& heading, const std::vector<Path>& paths,
                         const std::vector<Path>& moves) {
        for (const std::vector<FeatureBone>& chain : feature_chains()) {
            const auto is_turned = [&](const FeatureBone& bone) {
                return (moves[bone.joint][frame] - moves[smpl_parents[bone.joint]][frame]).norm() >
                       FeatureArray::rounding;
            };
            if (std::ranges::none_of(chain, is_turned)) {
                continue;
            }
            Mat3 above = heading.basis.transpose();
            for (const auto& [joint, direction] : chain) {
                const Mat3 own =
                    shortest_arc(direction, paths[joint][frame] - paths[smpl_parents[joint]][frame]).toRotationMatrix();
                const Mat3 local = std::exchange(above, own).transpose() * own;
                columns_.set_triple(sample, frame, rotations_at + 6 * (joint - 1), local.col(0));
                columns_.set_triple(sample, frame, rotations_at + 6 * (joint - 1) + 3, local.col(1));
            }
        }
    }

    void write_steps(int sample, int frame, const Heading& heading, const std::vector<Path>& paths) {
        const auto step = [&](int joint) -> Vec3 { return paths[joint][frame + 1] - paths[joint][frame]; };
        for (int joint = 0; joint < smpl_joints; ++joint) {
            columns_.set_triple(sample, frame, velocities_at + 3 * joint, heading.basis.transpose() * step(joint));
        }
        for (int foot = 0; foot < std::ssize(contact_joints); ++foot) {
            columns_.set(sample, frame, contacts_at + foot,
                         step(contact_joints.at(foot)).squaredNorm() < contact_step ? 1 : 0);
        }
    }

    FeatureArray columns_;
};

/// Whether the contacts are near 0 or 1, and the joints make a body.
bool are_unnormalised(const FeatureArray& features, int sample, int frames) {
    constexpr double furthest_contact = 1.25;  // From a half.
    for (int frame = 0; frame < frames; ++frame) {
        for (int foot = 0; foot < std::ssize(contact_joints); ++foot) {
            if (std::abs(features.at(sample, frame, contacts_at + foot) - 0.5) > furthest_contact) {
                return false;
            }
        }
    }
    return has_legs_of(smpl_order(), Features(features).read(sample, sample_frames(frames)));
}

/// The root's step is stored twice. The two differ by far under the wrong statistics, or if one is a position.
bool do_steps_agree(const FeatureArray& features, int sample, int frames) {
    constexpr double most_ratio = 5;
    constexpr double noise = 0.002;
    double steps = 0;
    double velocities = 0;
    for (int frame = 0; frame < frames; ++frame) {
        steps += std::hypot(features.at(sample, frame, step_at), features.at(sample, frame, step_at + 1)) / frames;
        velocities +=
            std::hypot(features.at(sample, frame, velocities_at), features.at(sample, frame, velocities_at + 2)) /
            frames;
    }
    return velocities == 0 || std::max(steps, velocities) < most_ratio * (std::min(steps, velocities) + noise);
}

}  // namespace

std::unique_ptr<Positions> open_humanml(Contents& contents, NdArray& array, const Layout& layout,
                                        const std::filesystem::path& mean) {
    FeatureArray features(array, layout);
    const auto mostly = [&](auto holds) {
        return holds_for_most_takes(contents, std::bind_front(holds, std::cref(features)));
    };
    features.denormalise_if_needed(
        contents, mean, "HumanML3D", [&] { return mostly(are_unnormalised); }, [&] { return mostly(do_steps_agree); });
    if (!mostly(do_steps_agree)) {
        throw Error(array.name() +
                    ": columns 1 and 2 are not the root's steps, as in GMD's absolute features; "
                    "clean the joint positions instead");
    }
    return std::make_unique<Features>(features);
}

}  // namespace footplant::arrays
