#include "footplant/core/repair/repair.h"

#include "footplant/core/repair/noise.h"
#include "footplant/core/repair/swaps.h"

namespace footplant {
namespace {

/// In seconds. What a joint does in a longer gap is unknown.
constexpr double longest_fill = 0.4;
/// The quaternion of a turn differs by half its angle, so with this it differs as the end of a thigh does, in metres.
constexpr double rotation_scale = reference_leg_length;

std::vector<int> repaired_joints(const BodyModel& model) {
    std::vector<int> joints = model.skeleton().all_joints();
    const std::vector<int> legs = model.skeleton().with_ancestors(model.moving_joints());
    std::erase_if(joints, [&](int joint) {
        return !model.skeleton().is_under(joint, model.character().pelvis) && !std::ranges::binary_search(legs, joint);
    });
    return joints;
}

/// A clip that is being mended.
class Mender {
public:
    Mender(const BodyModel& model, const Clip& clip, const Flags& free)
        : model_(model), skeleton_(model.skeleton()), clip_(clip), free_(free), popped_(clip.frames()) {
        for (Track& track : clip_.tracks) {
            if (track.is_loaded()) {
                track.translation.values.resize(clip.frames(), Vec3(track.translation[0]));
                track.rotation.values.resize(clip.frames(), Quat(track.rotation[0]));
            }
        }
    }

    /// Each bone is aimed as its partner was. Where joints are only points, they are put where their partners were.
    void trade_legs(int frame) {
        const std::vector<Leg>& legs = model_.character().legs;
        const auto chain = [&](int leg) {
            return std::array{legs[leg].hip, legs[leg].knee, legs[leg].ankle, legs[leg].toe};
        };
        const std::vector<WorldTransform> was = pose_at(frame);
        const auto across = [&](const std::vector<WorldTransform>& pose) -> Vec3 {
            return pose[legs[0].hip].position - pose[legs[1].hip].position;
        };
        const bool with_hips = across(was).dot(across(pose_at(frame - 1))) < 0;
        for (const int leg : {0, 1}) {
            const auto own = chain(leg);
            const auto other = chain(1 - leg);
            for (int i = 0; i < std::ssize(own) && own[i] != no_joint && other[i] != no_joint; ++i) {
                if (i > 0) {
                    aim(own[i - 1], own[i], frame, was[other[i]].position - was[other[i - 1]].position);
                }
                if (!skeleton_.has_rest_pose && (i > 0 || with_hips)) {
                    place(own[i], frame, was[other[i]].position);
                }
            }
        }
    }

    /// Joints that are only points have errors of their own, and are mended in the world.
    void mend_points(const std::vector<int>& joints, double dt) {
        const auto paths = tabulate<Path>(count(joints), [&](int i) { return model_.path_of(clip_, joints[i]); });
        std::vector<Series> mended;
        for (const Path& path : paths) {
            mend(mended.emplace_back(series_of(path, 1)), dt);
        }
        for (int frame = 0; frame < clip_.frames(); ++frame) {
            std::vector<WorldTransform> pose = pose_at(frame);
            for (int i = 0; i < count(joints); ++i) {
                const int parent = skeleton_[joints[i]].parent;
                const WorldTransform& above = parent == no_joint ? model_.world() : pose[parent];
                pose[joints[i]].position = mended[i][frame].head<3>();
                clip_.tracks[joints[i]].translation.values[frame] = above.inverse().to_world(pose[joints[i]].position);
            }
        }
    }

    void mend_channels(int joint, double dt) {
        Track& track = clip_.tracks[joint];
        if (turns_freely(joint)) {
            Series series;
            for (const Quat& rotation : track.rotation.values) {
                const bool flips = !series.empty() && series.back().dot(rotation.coeffs()) < 0;
                series.emplace_back((flips ? -rotation_scale : rotation_scale) * rotation.coeffs());
            }
            mend(series, dt);
            std::ranges::transform(series, track.rotation.values.begin(),
                                   [](const Sample& one) { return Quat(one).normalized(); });
        }
        if (std::ranges::count(skeleton_[joint].can_translate, false) == 0) {
            const int parent = skeleton_[joint].parent;
            const double scale = (parent == no_joint ? model_.world() : pose_at(0)[parent]).basis.col(0).norm();
            Series series = series_of(track.translation.values, scale);
            mend(series, dt);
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
            if (free_[frame] != 0 &&
                (after.translation - before.translation).norm() * model_.character().scale > rounding) {
                edit.shift.resize(input.frames(), Vec3::Zero());
                edit.shift[frame] = after.translation - before.translation;
            }
            if (const Quat turn = after.rotation * before.rotation.conjugate();
                free_[frame] != 0 && turn.vec().norm() > rounding) {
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

    void mend(Series& series, double dt) {
        for (const int frame : mend_pops(series)) {
            popped_[frame] = free_[frame];
        }
        jittered_ = mend_jitter(series, dt) || jittered_;
    }

    [[nodiscard]] bool turns_freely(int joint) const {
        return skeleton_[joint].rotation_channels == 3 && !skeleton_[joint].limits;
    }

    [[nodiscard]] std::vector<WorldTransform> pose_at(int frame) const {
        std::vector<WorldTransform> pose;
        forward_kinematics(skeleton_, clip_, frame, joints_, pose, model_.world());
        return pose;
    }

    /// Turns `joint` so that `child` is in `direction` from it.
    void aim(int joint, int child, int frame, const Vec3& direction) {
        const std::vector<WorldTransform> pose = pose_at(frame);
        const Mat3 into_parent = pose[skeleton_[joint].parent].basis.inverse();
        const Quat turn =
            shortest_arc(into_parent * (pose[child].position - pose[joint].position), into_parent * direction);
        Quat& rotation = clip_.tracks[joint].rotation.values[frame];
        rotation = turns_freely(joint) ? Quat(turn * rotation) : rotation;
    }

    void place(int joint, int frame, const Vec3& position) {
        clip_.tracks[joint].translation.values[frame] =
            pose_at(frame)[skeleton_[joint].parent].inverse().to_world(position);
    }

    const BodyModel& model_;
    const Skeleton& skeleton_;
    std::vector<int> joints_ = skeleton_.with_ancestors(repaired_joints(model_));
    Clip clip_;
    const Flags& free_;
    Flags popped_;
    bool jittered_ = false;
};

/// Only frames that are `free` change.
Repairs mend_motion(const BodyModel& model, const Clip& clip, double dt, const Flags& free) {
    Mender mender(model, clip, free);
    Repairs repairs;
    for (const FrameRange swap : find_swaps(model.body_of(clip, dt))) {
        if (count_set(free, swap) == swap.size()) {
            for (int frame = swap.start; frame < swap.end; ++frame) {
                mender.trade_legs(frame);
            }
            repairs.warnings.push_back(
                {"repaired_swap", "the legs had traded places, and are traded back", swap.start, swap.end});
        }
    }
    const std::vector<int> joints = repaired_joints(model);
    if (model.skeleton().has_rest_pose) {
        std::ranges::for_each(joints, [&](int joint) { mender.mend_channels(joint, dt); });
    } else {
        mender.mend_points(joints, dt);
    }
    for (const FrameRange pop : runs_of(mender.popped())) {
        repairs.warnings.push_back(
            {"repaired_pop", "a joint that leapt for one frame is put back", pop.start, pop.end});
    }
    for (const FrameRange run : mender.jittered() ? runs_of(free) : std::vector<FrameRange>()) {
        repairs.warnings.push_back({"repaired_jitter", "joints that jittered are smoothed", run.start, run.end});
    }
    for (const int joint : joints) {
        if (TrackEdit edit = mender.edit_of(clip, joint); !edit.shift.empty() || !edit.turn.empty()) {
            repairs.edits.push_back(std::move(edit));
        }
    }
    return repairs;
}

/// The frames that the settings let change.
Flags free_frames(const TakeOptions& options, int frames) {
    Flags free(frames, options.ranges.empty() && options.cuts.empty() ? 1 : 0);
    std::ranges::for_each(options.ranges, [&](FrameRange range) { fill(free, range, true); });
    std::ranges::for_each(options.ranges.empty() ? options.cuts : std::vector<Cut>(),
                          [&](const Cut& cut) { fill(free, cut.frames, true); });
    for (const FrameRange run : options.ends == EndsMode::pinned ? runs_of(free) : std::vector<FrameRange>()) {
        free[run.start] = free[run.end - 1] = 0;
    }
    return free;
}

/// One for each run of frames in which any of `gaps` is, which names the first of its joints.
void warn_of_gaps(std::vector<Warning>& warnings, const Skeleton& skeleton, std::vector<Gap> gaps, const char* code,
                  const std::string& ending) {
    std::ranges::stable_sort(gaps, {}, &Gap::start);
    for (auto first = gaps.begin(); first != gaps.end();) {
        int end = first->end;
        const auto last = std::find_if(first, gaps.end(), [&](const Gap& gap) {
            end = gap.start > end ? end : std::max(end, gap.end);
            return gap.start > end;
        });
        const bool is_alone = std::all_of(first, last, [&](const Gap& gap) { return gap.joint == first->joint; });
        warnings.push_back(
            {code,
             "there is a gap in joint '" + skeleton[first->joint].name + (is_alone ? "'" : "' and others") + ending,
             first->start, end});
        first = last;
    }
}

}  // namespace

Repairs repair_take(const BodyModel& model, const TakeInfo& info, const TakeOptions& options,
                    const std::function<Clip(const std::vector<int>& joints)>& read) {
    const double fps = options.fps.value_or(info.fps);
    const bool mends =
        options.repair && options.strength > 0 && (options.fps || fps >= lowest_believed_fps) && is_usable_rate(fps);
    const Flags free = mends ? free_frames(options, info.frames) : Flags();
    Repairs repairs = mends ? mend_motion(model, read(repaired_joints(model)), 1 / fps, free) : Repairs();
    const std::vector<int> legs = model.skeleton().with_ancestors(model.moving_joints());
    std::vector<Gap> filled;
    std::vector<Gap> left;
    for (const Gap& gap : info.gaps) {
        const bool is_short = gap.size() <= longest_fill * fps && gap.start > 0 && gap.end < info.frames;
        if (is_short && count_set(free, gap) == gap.size()) {
            repairs.filled.push_back(filled.emplace_back(gap));
            continue;
        }
        left.push_back(gap);
        if (std::ranges::binary_search(legs, gap.joint)) {
            repairs.unknown.resize(info.frames);
            fill(repairs.unknown, gap, true);
        }
    }
    warn_of_gaps(repairs.warnings, model.skeleton(), filled, "repaired_gap", ", which is filled");
    warn_of_gaps(repairs.warnings, model.skeleton(), left, "gap", ", which stays; --repair fills a gap of up to 0.4 s");
    return repairs;
}

}  // namespace footplant
