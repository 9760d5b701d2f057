#include "footplant/core/rig/joint_edits.h"

namespace footplant {
namespace {

/// Less than this, in metres or radians, is no change, and leaves the stored values alone.
constexpr double min_change = 1e-7;
// A marker follows a foot if their distance varies by less than the first, in metres, and it is within the second of
// the foot or the foot travels.
constexpr double marker_slack = 0.02;
constexpr double at_the_foot = 0.06;

bool follows(const Path& marker, const Path& heel) {
    const Signal distances = tabulate<double>(count(heel), [&](int i) { return (marker[i] - heel[i]).norm(); });
    const auto [least, most] = std::ranges::minmax_element(distances);
    return *most - *least < marker_slack &&
           (*most < at_the_foot || extent_of(heel, {0, count(heel)}) > 2 * at_the_foot);
}

WorldTransform as_transform(const GroundTransform& move) {
    return {Mat3{{move.cosine, 0, move.sine}, {0, 1, 0}, {-move.sine, 0, move.cosine}}, move.shift};
}

class Editor {
public:
    Editor(const BodyModel& model, const Clip& clip) : model_(model), skeleton_(model.skeleton()), clip_(clip) {}

    /// Turns `joint` by as much of `turn` as its limits allow.
    void set_turn(int joint, int frame, const Quat& turn) {
        const Joint& own = skeleton_[joint];
        const Quat& rotation = clip_.tracks[joint].rotation[frame];
        if (own.rotation_channels > 0 && turn.vec().squaredNorm() > square(min_change)) {
            std::vector<Quat>& turns = edit_of(joint).turn;
            turns.resize(clip_.frames(), Quat::Identity());
            turns[frame] =
                own.limits ? Quat(own.limits->rotation(own.limits->angles_of(turn * rotation)) * rotation.conjugate())
                           : turn;
        }
    }

    /// Moves `joint` so that in the world it is `motion(frame)` from where the input has it, with any turn that it has.
    template <typename Motion>
    void move_in_world(int joint, FrameRange frames, Motion motion) {
        const std::vector<int> above = skeleton_.with_ancestors({skeleton_[joint].parent});
        for (int frame = frames.start; frame < frames.end; ++frame) {
            const auto [before, after] = before_and_after(above, frame);
            const WorldTransform change = after.inverse() * motion(frame) * before;
            const Vec3& translation = clip_.tracks[joint].translation[frame];
            set_shift(joint, frame, change.to_world(translation) - translation, after.basis);
            const std::vector<Quat>& turns = edit_of(joint).turn;
            set_turn(joint, frame,
                     Quat(change.basis).normalized() * (turns.empty() ? Quat(Quat::Identity()) : turns[frame]));
        }
    }

    /// Takes `parts` of its own motion out of `joint`, so that in those it stays as it is at frame `start`.
    void extract_motion(int joint, FrameRange frames, int start, const RootParts& parts) {
        const std::vector<int> chain = skeleton_.with_ancestors({joint});
        const WorldTransform first = before_and_after(chain, start).first;
        move_in_world(joint, frames, [&](int frame) {
            const WorldTransform own = before_and_after(chain, frame).first;
            const Mat3 back = first.basis * own.basis.inverse();
            const double yaw = parts.turn ? std::atan2(back(0, 2) - back(2, 0), back(0, 0) + back(2, 2)) : 0;
            const Vec3 taken(parts.travel ? 1 : 0, parts.rise ? 1 : 0, parts.travel ? 1 : 0);
            GroundTransform move{std::cos(yaw), std::sin(yaw)};
            move.shift = own.position + taken.cwiseProduct(first.position - own.position) - move.turned(own.position);
            return as_transform(move);
        });
    }

    /// Moves `joint` as the edits so far move `leader`.
    void follow(int joint, int leader, FrameRange frames) {
        const std::vector<int> chain = skeleton_.with_ancestors({leader});
        move_in_world(joint, frames, [&](int frame) {
            const auto [before, after] = before_and_after(chain, frame);
            return after * before.inverse();
        });
    }

    [[nodiscard]] std::vector<TrackEdit> edits() && {
        std::erase_if(edits_, [](const TrackEdit& edit) { return edit.shift.empty() && edit.turn.empty(); });
        return std::move(edits_);
    }

private:
    TrackEdit& edit_of(int joint) {
        const auto edit = std::ranges::find(edits_, joint, &TrackEdit::joint);
        return edit != edits_.end() ? *edit : edits_.emplace_back(TrackEdit{joint});
    }

    void set_shift(int joint, int frame, Vec3 shift, const Mat3& parent_basis) {
        for (int axis = 0; axis < 3; ++axis) {
            shift[axis] = skeleton_[joint].can_translate[axis] && std::isfinite(shift[axis]) ? shift[axis] : 0;
        }
        if ((parent_basis * shift).squaredNorm() > square(min_change)) {
            std::vector<Vec3>& shifts = edit_of(joint).shift;
            shifts.resize(clip_.frames(), Vec3::Zero());
            shifts[frame] = shift;
        }
    }

    /// The last joint of `chain` in the world, before and after the edits so far.
    [[nodiscard]] std::pair<WorldTransform, WorldTransform> before_and_after(const std::vector<int>& chain, int frame) {
        WorldTransform before = model_.world();
        WorldTransform after = before;
        for (const int joint : chain) {
            Transform local = clip_.tracks[joint][frame];
            before = before.child(local);
            const TrackEdit& edit = edit_of(joint);
            local.translation += edit.shift.empty() ? Vec3::Zero() : edit.shift[frame];
            local.rotation = edit.turn.empty() ? local.rotation : Quat(edit.turn[frame] * local.rotation);
            after = after.child(local);
        }
        return {before, after};
    }

    const BodyModel& model_;
    const Skeleton& skeleton_;
    const Clip& clip_;
    std::vector<TrackEdit> edits_;
};

/// `start` is the frame at which a root stays once its motion is extracted.
void move_body(Editor& editor, const BodyModel& model, const Correction& correction, int start) {
    const Character& character = model.character();
    const auto travel = [&](int frame) {
        return correction.transforms.empty() ? WorldTransform{}
                                             : as_transform(correction.transforms[frame - correction.frames.start]);
    };
    const bool has_root = character.root != character.pelvis;
    if (has_root && correction.extracted.any() &&
        std::ranges::count(model.skeleton()[character.pelvis].can_translate, false) == 0) {
        editor.extract_motion(character.root, correction.frames, start, correction.extracted);
    } else if (has_root && !correction.transforms.empty()) {
        editor.move_in_world(character.root, correction.frames, travel);
    }
    const RigidMotion level = correction.levelling.value_or(RigidMotion{});
    const Mat3 tilt = level.turn.toRotationMatrix();
    editor.move_in_world(character.pelvis, correction.frames, [&](int frame) {
        return travel(frame) * WorldTransform{tilt, level.of(correction.shift[frame - correction.frames.start])};
    });
}

/// Each joint that follows one that is not its ancestor, and that leader: the feet first, then from the top.
std::vector<std::pair<int, int>> followers_of(const BodyModel& model, const Clip& clip, const std::vector<Leg>& limbs) {
    std::vector<std::pair<int, int>> feet;
    std::vector<std::pair<int, int>> others;
    for (const Leg& leg : limbs) {
        if (leg.is_detached(model.skeleton())) {
            feet.emplace_back(leg.ankle, leg.knee);
        }
        for (const TwistBone& twist : leg.twist_bones) {
            others.emplace_back(twist.joint, twist.leader);
        }
        for (const int marker : leg.markers) {
            if (follows(model.path_of(clip, marker), model.path_of(clip, leg.ankle))) {
                others.emplace_back(marker, leg.ankle);
            }
        }
    }
    std::ranges::sort(others);
    feet.insert(feet.end(), others.begin(), others.end());
    return feet;
}

}  // namespace

std::vector<TrackEdit> joint_edits(const BodyModel& model, const Clip& clip,
                                   const std::vector<Correction>& corrections) {
    const Character& character = model.character();
    const auto of_legs = followers_of(model, clip, character.legs);
    Editor editor(model, clip);
    for (const Correction& correction : corrections) {
        move_body(editor, model, correction, corrections.front().frames.start);
        for (const TrackEdit& edit : correction.turns) {
            for (int i = 0; i < count(edit.turn); ++i) {
                editor.set_turn(edit.joint, correction.frames.start + i, edit.turn[i]);
            }
        }
        auto followers = of_legs;
        if (correction.poses_arms) {
            std::ranges::copy(followers_of(model, clip, character.arms), std::back_inserter(followers));
        }
        for (const auto& [joint, leader] : followers) {
            editor.follow(joint, leader, correction.frames);
        }
    }
    return std::move(editor).edits();
}

}  // namespace footplant
