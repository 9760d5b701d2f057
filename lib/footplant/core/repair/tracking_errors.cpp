#include "footplant/core/repair/tracking_errors.h"

#include <ranges>

#include "footplant/core/repair/noise.h"
#include "footplant/core/repair/swaps.h"

namespace footplant {
namespace {

/// The quaternion of a turn differs by half its angle, so with this it differs as the end of a thigh does, in metres.
constexpr double rotation_scale = reference_leg_length;

/// The hips, knees, ankles and any toes of its first and last legs.
std::vector<std::array<int, 2>> pairs_of(const Character& character) {
    std::vector<std::array<int, 2>> pairs;
    for (const auto joint : {&Leg::hip, &Leg::knee, &Leg::ankle, &Leg::toe}) {
        pairs.push_back({character.legs.front().*joint, character.legs.back().*joint});
    }
    std::erase_if(pairs, [](const auto& pair) { return pair[0] == no_joint || pair[1] == no_joint; });
    return pairs;
}

/// A copy of a clip that is being repaired.
class Repairer {
public:
    Repairer(const BodyModel& model, const Clip& clip, const Flags& editable)
        : model_(model), skeleton_(model.skeleton()), clip_(clip), editable_(editable), popped_(clip.frames()) {
        for (Track& track : clip_.tracks) {
            if (track.is_loaded()) {
                track.translation.values.resize(clip.frames(), Vec3(track.translation[0]));
                track.rotation.values.resize(clip.frames(), Quat(track.rotation[0]));
            }
        }
    }

    /// A tracker may have swapped the rotations of the legs, or only the ways that their bones point. Of the two,
    /// the one that continues the motion best is undone.
    void swap_legs(int frame) {
        const std::vector<WorldTransform> was = pose_at(frame);
        swap_rotations(frame);
        const double by_rotations = skeleton_.has_rest_pose ? prediction_error(frame) : INFINITY;
        swap_rotations(frame);
        const auto rotation = [&](int i) -> Quat& { return clip_.tracks[pairs_[i / 2][i % 2]].rotation.values[frame]; };
        const auto rotations = tabulate<Quat>(2 * count(pairs_), rotation);
        swap_bones(frame, was);
        if (by_rotations < prediction_error(frame)) {
            for (int i = 0; i < count(rotations); ++i) {
                rotation(i) = rotations[i];
            }
            swap_rotations(frame);
        }
    }

    /// Joints that are only points have errors of their own, and are filtered in the world.
    void filter_points(const std::vector<int>& joints, double dt) {
        const auto paths = tabulate<Path>(count(joints), [&](int i) { return model_.path_of(clip_, joints[i]); });
        std::vector<Series> filtered;
        for (const Path& path : paths) {
            filter(filtered.emplace_back(series_of(path, 1)), dt);
        }
        for (int frame = 0; frame < clip_.frames(); ++frame) {
            std::vector<WorldTransform> pose = pose_at(frame);
            for (int i = 0; i < count(joints); ++i) {
                const int parent = skeleton_[joints[i]].parent;
                const WorldTransform& above = parent == no_joint ? model_.world() : pose[parent];
                pose[joints[i]].position = filtered[i][frame].head<3>();
                clip_.tracks[joints[i]].translation.values[frame] = above.inverse().to_world(pose[joints[i]].position);
            }
        }
    }

    /// In the world, since the errors of a chain often cancel there.
    void filter_rotations(double dt) {
        std::vector<std::vector<Quat>> before(skeleton_.size() + 1, std::vector(1, Quat(Quat::Identity())));
        before.front().resize(clip_.frames(), Quat::Identity());  // Of `no_joint`. The joints follow it.
        std::vector<std::vector<Quat>> after = before;
        for (const int joint : joints_) {
            std::vector<Quat>& rotations = clip_.tracks[joint].rotation.values;
            const int parent = skeleton_[joint].parent + 1;
            before[joint + 1] =
                tabulate<Quat>(clip_.frames(), [&](int i) -> Quat { return before[parent][i] * rotations[i]; });
            if (turns_freely(joint) && is_animated(joint)) {
                Series series;
                for (const Quat& rotation : before[joint + 1]) {
                    const bool flips = !series.empty() && series.back().dot(rotation.coeffs()) < 0;
                    series.emplace_back((flips ? -rotation_scale : rotation_scale) * rotation.coeffs());
                }
                filter(series, dt);
                rotations = tabulate<Quat>(clip_.frames(), [&](int i) -> Quat {
                    return after[parent][i].conjugate() * Quat(series[i]).normalized();
                });
            }
            after[joint + 1] =
                tabulate<Quat>(clip_.frames(), [&](int i) -> Quat { return after[parent][i] * rotations[i]; });
        }
    }

    void filter_translation(int joint, double dt) {
        Track& track = clip_.tracks[joint];
        if (std::ranges::count(skeleton_[joint].can_translate, false) == 0) {
            const int parent = skeleton_[joint].parent;
            const double scale = (parent == no_joint ? model_.world() : pose_at(0)[parent]).basis.col(0).norm();
            Series series = series_of(track.translation.values, scale);
            filter(series, dt);
            for (int frame = 0; frame < clip_.frames() && scale > 0; ++frame) {
                track.translation.values[frame] = series[frame].head<3>() / scale;
            }
        }
    }

    /// What takes `joint` of the `input` to where it now is.
    [[nodiscard]] TrackEdit edit_of(const Clip& input, int joint) const {
        constexpr double rounding = 1e-9;
        TrackEdit edit{joint};
        for (int frame = 0; frame < input.frames(); ++frame) {
            const Transform before = input.tracks[joint][frame];
            const Transform after = clip_.tracks[joint][frame];
            if (editable_[frame] != 0 &&
                (after.translation - before.translation).norm() * model_.character().scale > rounding) {
                edit.shift.resize(input.frames(), Vec3::Zero());
                edit.shift[frame] = after.translation - before.translation;
            }
            if (const Quat turn = after.rotation * before.rotation.conjugate();
                editable_[frame] != 0 && turn.vec().norm() > rounding) {
                edit.turn.resize(input.frames(), Quat::Identity());
                edit.turn[frame] = turn;
            }
        }
        return edit;
    }

    [[nodiscard]] const Flags& popped() const { return popped_; }
    [[nodiscard]] bool jittered() const { return jittered_; }

private:
    static Series series_of(const Path& path, double scale) {
        return tabulate<Sample>(count(path),
                                [&](int i) -> Sample { return (Sample() << scale * path[i], 0).finished(); });
    }

    void filter(Series& series, double dt) {
        for (const int frame : remove_spikes(series)) {
            popped_[frame] = editable_[frame];
        }
        jittered_ = remove_jitter(series, dt) || jittered_;
    }

    [[nodiscard]] bool is_animated(int joint) const {
        const std::vector<Quat>& rotations = clip_.tracks[joint].rotation.values;
        return std::ranges::any_of(rotations, [&](const Quat& one) { return one.coeffs() != rotations[0].coeffs(); });
    }

    [[nodiscard]] bool turns_freely(int joint) const {
        return skeleton_[joint].rotation_channels == 3 && !skeleton_[joint].limits;
    }

    [[nodiscard]] std::vector<WorldTransform> pose_at(int frame) const {
        std::vector<WorldTransform> pose;
        forward_kinematics(skeleton_, clip_, frame, joints_, pose, model_.world());
        return pose;
    }

    void swap_rotations(int frame) {
        for (const auto [left, right] : pairs_) {
            if (turns_freely(left) && turns_freely(right)) {
                std::swap(clip_.tracks[left].rotation.values[frame], clip_.tracks[right].rotation.values[frame]);
            }
        }
    }

    /// Each bone is aimed as its partner `was`. Joints that are only points are put where their partners were.
    void swap_bones(int frame, const std::vector<WorldTransform>& was) {
        const auto across = [&](const std::vector<WorldTransform>& pose) -> Vec3 {
            return pose[pairs_[0][0]].position - pose[pairs_[0][1]].position;
        };
        const bool are_points = !skeleton_.has_rest_pose;
        const bool with_hips = are_points && across(was).dot(across(pose_at(frame - 1))) < 0;
        if (with_hips) {
            hold_rotation(model_.character().pelvis, frame, was);
        }
        for (const int own : {0, 1}) {
            for (int i = 0; i < count(pairs_); ++i) {
                const Vec3& partner = was[pairs_[i][1 - own]].position;
                if (i > 0) {
                    aim(pairs_[i - 1][own], pairs_[i][own], frame, partner - was[pairs_[i - 1][1 - own]].position);
                }
                if (i > 0 ? are_points : with_hips) {
                    place(pairs_[i][own], frame, partner);
                }
            }
        }
    }

    /// How far the legs are from where those of the two frames before were going.
    [[nodiscard]] double prediction_error(int frame) const {
        const std::array poses = {pose_at(std::max(frame - 2, 0)), pose_at(frame - 1), pose_at(frame)};
        double sum = 0;
        for (const int joint : pairs_ | std::views::join) {
            sum += (poses[0][joint].position - 2 * poses[1][joint].position + poses[2][joint].position).norm();
        }
        return sum;
    }

    /// Gives `joint` its rotation of the frame before, and leaves its children as they `were` in the world.
    void hold_rotation(int joint, int frame, const std::vector<WorldTransform>& were) {
        std::vector<Quat>& rotations = clip_.tracks[joint].rotation.values;
        const Quat back = rotations[frame - 1].conjugate() * rotations[frame];
        rotations[frame] = rotations[frame - 1];
        for (const int child : joints_) {
            if (skeleton_[child].parent == joint) {
                Quat& rotation = clip_.tracks[child].rotation.values[frame];
                rotation = back * rotation;
                place(child, frame, were[child].position);
            }
        }
    }

    /// Turns `joint` from its rotation of the frame before, so that `child` is in `direction` from it.
    void aim(int joint, int child, int frame, const Vec3& direction) {
        if (!turns_freely(joint)) {
            return;
        }
        std::vector<Quat>& rotations = clip_.tracks[joint].rotation.values;
        rotations[frame] = rotations[frame - 1];
        const std::vector<WorldTransform> pose = pose_at(frame);
        const Mat3 into_parent = pose[skeleton_[joint].parent].basis.inverse();
        const Quat turn =
            shortest_arc(into_parent * (pose[child].position - pose[joint].position), into_parent * direction);
        rotations[frame] = turn * rotations[frame];
    }

    void place(int joint, int frame, const Vec3& position) {
        clip_.tracks[joint].translation.values[frame] =
            pose_at(frame)[skeleton_[joint].parent].inverse().to_world(position);
    }

    const BodyModel& model_;
    const Skeleton& skeleton_;
    std::vector<int> joints_ = skeleton_.with_ancestors(repaired_joints(model_));
    std::vector<std::array<int, 2>> pairs_ = pairs_of(model_.character());
    Clip clip_;
    const Flags& editable_;
    Flags popped_;
    bool jittered_ = false;
};

}  // namespace

std::vector<int> repaired_joints(const BodyModel& model) {
    std::vector<int> joints = model.skeleton().all_joints();
    const std::vector<int> legs = model.skeleton().with_ancestors(model.moving_joints());
    std::erase_if(joints, [&](int joint) {
        return !model.skeleton().is_under(joint, model.character().pelvis) && !std::ranges::binary_search(legs, joint);
    });
    return joints;
}

Repairs repair_tracking_errors(const BodyModel& model, const Clip& clip, double dt, const Flags& editable) {
    Repairer repairer(model, clip, editable);
    Repairs repairs;
    for (const FrameRange swap : find_swaps(model.body_of(clip, dt))) {
        if (count_set(editable, swap) == swap.size()) {
            for (int frame = swap.start; frame < swap.end; ++frame) {
                repairer.swap_legs(frame);
            }
            repairs.warnings.push_back(
                {"repaired_swap", "the legs had traded places, and are traded back", swap.start, swap.end});
        }
    }
    const std::vector<int> joints = repaired_joints(model);
    if (model.skeleton().has_rest_pose) {
        repairer.filter_rotations(dt);
        std::ranges::for_each(joints, [&](int joint) { repairer.filter_translation(joint, dt); });
    } else {
        repairer.filter_points(joints, dt);
    }
    for (const FrameRange pop : runs_of(repairer.popped())) {
        repairs.warnings.push_back(
            {"repaired_pop", "a joint that leapt for one frame is put back", pop.start, pop.end});
    }
    for (const FrameRange run : repairer.jittered() ? runs_of(editable) : std::vector<FrameRange>()) {
        repairs.warnings.push_back({"repaired_jitter", "joints that jittered are smoothed", run.start, run.end});
    }
    for (const int joint : joints) {
        if (TrackEdit edit = repairer.edit_of(clip, joint); !edit.shift.empty() || !edit.turn.empty()) {
            repairs.edits.push_back(std::move(edit));
        }
    }
    return repairs;
}

}  // namespace footplant
