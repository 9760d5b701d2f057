#include "footplant/io/arrays/stored_joints.h"

#include "footplant/io/arrays/joint_orders.h"
#include "footplant/io/gaps.h"

namespace footplant::arrays {
namespace {

SmplFrame frame_of(const Pose& pose, std::size_t row, const Path& offsets) {
    SmplFrame frame{{pose.translation(row) + offsets.front()}, {pose.rotation(row, 0)}};
    for (int joint = 1; joint < smpl_joints; ++joint) {
        const int parent = smpl_parents[joint];
        frame.positions.emplace_back(frame.positions[parent] + frame.rotations[parent] * offsets[joint]);
        frame.rotations.emplace_back(frame.rotations[parent] * pose.rotation(row, joint));
    }
    return frame;
}

/// A body that hardly moves fits positions in any space, but its thighs and shins then point the wrong way.
bool has_usual_legs(const Path& offsets, const Path& usual) {
    constexpr double most_difference = 0.5;  // Of the bone.
    return std::ranges::all_of(std::array{4, 5, 7, 8}, [&](int joint) {
        return (offsets[joint] - usual[joint]).norm() < most_difference * usual[joint].norm();
    });
}

}  // namespace

bool StoredJoints::could_be(const Shape& shape, const Pose& pose) {
    constexpr std::size_t most_joints = 200;
    const std::size_t joints = size_of(shape) / pose.rows() / 3;
    return joints >= smpl_joints && joints <= most_joints && size_of(shape) == 3 * joints * pose.rows();
}

StoredJoints::StoredJoints(NdArray& array, const Pose& pose, const Contents& contents, const Path& usual)
    : array_(&array), joints_(static_cast<int>(array.size() / pose.rows() / 3)), bodies_(pose.samples) {
    for (const int sample : usable_takes(contents.takes)) {
        contents.on_sample();
        bodies_[sample] = fitted(pose, sample, contents.takes[sample].frames, usual);
    }
}

Vec3 StoredJoints::point(std::size_t row, int joint) const {
    const std::size_t index = 3 * (row * joints_ + joint);
    return {array_->at(index), array_->at(index + 1), array_->at(index + 2)};
}

StoredJoints::FittedBody StoredJoints::fitted(const Pose& pose, int sample, int frames, const Path& usual) const {
    constexpr double most_error = 0.02;  // RMS, in metres.
    std::vector<std::size_t> rows;
    for (const int frame : sample_frames(frames)) {
        const std::size_t row = sample * pose.frames + frame;
        if (!holds_for_any(smpl_joints, [&](int joint) { return !is_valid_number(point(row, joint).norm()); })) {
            rows.push_back(row);
        }
    }
    FittedBody body{Path(smpl_joints, Vec3::Zero()), tabulate<int>(smpl_joints, std::identity())};
    for (const std::size_t row : rows) {
        const std::vector<Quat> rotations = frame_of(pose, row, usual).rotations;
        body.offsets[0] += (point(row, 0) - pose.translation(row)) / count(rows);
        for (int joint = 1; joint < smpl_joints; ++joint) {
            const int parent = smpl_parents[joint];
            body.offsets[joint] +=
                rotations[parent].conjugate() * (point(row, joint) - point(row, parent)) / count(rows);
        }
    }
    const auto placed = tabulate<SmplFrame>(count(rows), [&](int i) { return frame_of(pose, rows[i], body.offsets); });
    double error = 0;
    for (int i = 0; i < count(rows); ++i) {
        for (int joint = 0; joint < smpl_joints; ++joint) {
            error += (placed[i].positions[joint] - point(rows[i], joint)).squaredNorm() / (count(rows) * smpl_joints);
        }
    }
    if (!has_usual_legs(body.offsets, usual) || !(std::sqrt(error) < most_error)) {
        return {};
    }
    for (int joint = smpl_joints; joint < joints_; ++joint) {
        body.parents.push_back(parent_of(joint, rows, placed));
    }
    return body;
}

/// A finger or a landmark goes with the joint in whose frame it moves least. Of several alike, that is the nearest.
int StoredJoints::parent_of(int joint, const std::vector<std::size_t>& rows,
                            const std::vector<SmplFrame>& frames) const {
    constexpr double distance_weight = 0.1;
    Signal costs(smpl_joints);
    for (int parent = 0; parent < smpl_joints; ++parent) {
        std::optional<Vec3> first;
        for (int i = 0; i < count(rows); ++i) {
            const Vec3 local =
                frames[i].rotations[parent].conjugate() * (point(rows[i], joint) - frames[i].positions[parent]);
            if (is_valid_number(local.norm())) {
                first = first.value_or(local);
                costs[parent] += (local - *first).norm() + distance_weight * local.norm();
            }
        }
    }
    return static_cast<int>(std::ranges::min_element(costs) - costs.begin());
}

std::vector<SmplFrame> StoredJoints::posed(const Pose& pose, int sample, int frames) const {
    return tabulate<SmplFrame>(offsets(sample).empty() ? 0 : frames, [&](int frame) {
        return frame_of(pose, sample * pose.frames + frame, offsets(sample));
    });
}

void StoredJoints::follow(const Pose& pose, int sample, const std::vector<SmplFrame>& before) {
    const std::vector<SmplFrame> after = posed(pose, sample, count(before));
    for (int frame = 0; frame < count(before); ++frame) {
        const std::size_t row = sample * pose.frames + frame;
        const auto& [positions, rotations] = before[frame];
        for (int joint = 0; joint < joints_; ++joint) {
            const int parent = bodies_[sample].parents[joint];
            const Vec3 old = point(row, joint);
            const Vec3 local =
                joint == parent ? Vec3::Zero() : Vec3(rotations[parent].conjugate() * (old - positions[parent]));
            const Vec3 move = (after[frame].positions[parent] - positions[parent]) +
                              (after[frame].rotations[parent] * local - rotations[parent] * local);
            if (is_valid_number(old.norm())) {
                set_vector(*array_, 3 * (row * joints_ + joint), old + move);
            }
        }
    }
}

}  // namespace footplant::arrays
