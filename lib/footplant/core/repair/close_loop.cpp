// The gap from the last pose to the first is spread over the whole cycle, and a kink at the seam over the frames beside
// it, after Daniel Holden, "Creating Looping Animations from Motion Capture" (2022).

#include "footplant/core/repair/close_loop.h"

namespace footplant {
namespace {

// A cycle is far off if its joints are further than this from their first places, in metres: the root mean square of
// the legs, and the furthest of all.
constexpr double max_mean_gap = 0.15;
constexpr double max_gap = 0.4;
/// s over which a kink is eased out on each side.
constexpr double ease_time = 0.25;
/// m/s. Feet that are slower than this at the seam may turn back there.
constexpr double min_speed = 0.5;
/// m. A cycle that ends nearer than this to where it began is in place, and has only drifted.
constexpr double min_travel = 0.15;
/// In metres or radians. Less is the rounding of a file.
constexpr double closed_enough = 2e-6;

Vec3 log_map(const Quat& turn) {
    const Eigen::AngleAxisd form(turn);
    return form.angle() * form.axis();
}

Quat exp_map(const Vec3& vector) {
    return vector.isZero(0) ? Quat(Quat::Identity()) : Quat(Eigen::AngleAxisd(vector.norm(), vector.normalized()));
}

/// How much more sharply a path bends at its seam than beside it. `step(i)` is its move from frame `i` to the next.
template <typename Step>
Vec3 kink_of(int last, const Step& step) {
    const Vec3 after = step(1) - step(0);
    const Vec3 before = step(last - 1) - step(last - 2);
    return step(0) - step(last - 1) - (before + after) / 2;
}

/// Per frame, what takes that kink out and moves neither end. It is zero if the path is smooth there.
template <typename Step>
Path easing_of(int last, int ease, const Step& step) {
    const Vec3 kink = kink_of(last, step);
    // A bend beside the seam that is sharper still is a glitch or a footfall, and the seam is not at fault.
    const double beside = std::max((step(1) - step(0)).norm(), (step(last - 1) - step(last - 2)).norm());
    const bool is_sharp = ease > 1 && 2 * kink.norm() > beside && (step(0) - step(last - 1)).norm() > beside;
    const auto bump = [&](int i) {
        const int from_seam = std::min(i, last - i);
        return from_seam * square(std::max(1 - 1.0 * from_seam / ease, 0.0));
    };
    const double own = kink_of(last, [&](int i) { return Vec3(bump(i + 1) - bump(i), 0, 0); }).x();
    return tabulate<Vec3>(last + 1, [&](int i) -> Vec3 { return (is_sharp ? -bump(i) / own : 0) * kink; });
}

class Cycle {
public:
    Cycle(const BodyModel& model, const Clip& clip, FrameRange frames, double dt)
        : model_(model),
          skeleton_(model.skeleton()),
          clip_(clip),
          frames_(frames),
          dt_(dt),
          joints_(skeleton_.with_ancestors(closed_joints(model))) {
        for (const int frame : {frames.start, frames.start + 1, frames.end - 2, frames.end - 1}) {
            forward_kinematics(skeleton_, clip, frame, joints_, poses_.emplace_back(), model.world());
        }
        const Vec3 net = net_move(model.character().pelvis);
        const bool climbs = std::abs(net.y()) > min_travel && horizontal(net).norm() > std::abs(net.y());
        travel_ = horizontal(net).norm() < min_travel ? Vec3::Zero() : climbs ? net : horizontal(net);
    }

    /// Whether its first pose is a step on from its last, so that a whole cycle would take one more frame.
    [[nodiscard]] bool lacks_a_frame() const {
        double as_it_is = 0;
        double a_step_on = 0;
        for (const int joint : model_.moving_joints()) {
            as_it_is += gap_at(joint, 0).squaredNorm();
            a_step_on += gap_at(joint, 1).squaredNorm();
        }
        return 2 * a_step_on < as_it_is;
    }

    /// What plays that whole cycle in the frames that there are.
    [[nodiscard]] std::vector<TrackEdit> retiming() const {
        std::vector<TrackEdit> edits;
        const double rate = (last() + 1.0) / last();
        for (const int joint : closed_joints(model_)) {
            const auto given = [&](int i) {
                Transform pose = clip_.tracks[joint][frames_.start + i % frames_.size()];
                pose.translation += (i > last() ? rate : 0) * own_travel(joint);
                return pose;
            };
            Path shifts(frames_.size());
            std::vector<Quat> rotations(frames_.size());
            for (int i = 0; i <= last(); ++i) {
                const double share = 1.0 * i / last();
                shifts[i] = share * (given(i + 1).translation - given(i).translation);
                rotations[i] = given(i).rotation.slerp(share, given(i + 1).rotation);
            }
            add_changes(edits, joint, shifts, rotations);
        }
        return edits;
    }

    /// Empty if it almost closes, with so many `steps` more.
    [[nodiscard]] std::string reason_not_to_close(int steps) const {
        const std::string advice = ", so the loop is not closed; --range can choose frames that match better";
        const auto gap_of = [&](int joint) { return gap_at(joint, steps).norm(); };
        const std::vector<int> legs = model_.moving_joints();
        double mean = 0;
        std::ranges::for_each(legs, [&](int joint) { mean += square(gap_of(joint)) / count(legs); });
        if (reverses_at_seam()) {
            return "the legs end by going the opposite way to their first move" + advice;
        }
        int worst = legs.front();
        for (const int joint : joints_) {
            const bool counts =
                skeleton_.is_under(joint, model_.character().pelvis) || std::ranges::count(legs, joint) > 0;
            worst = counts && !skeleton_[joint].is_end_site && gap_of(joint) > gap_of(worst) ? joint : worst;
        }
        if (mean < square(max_mean_gap) && gap_of(worst) < max_gap) {
            return {};
        }
        return "the last pose is too far from the first, by " + std::to_string(std::lround(100 * gap_of(worst))) +
               " cm at '" + skeleton_[worst].name + "'" + advice;
    }

    void add_closing(std::vector<TrackEdit>& edits) const {
        for (const int joint : closed_joints(model_)) {
            add_changes(edits, joint, closing_shifts(joint), closed_rotations(joint));
        }
    }

private:
    [[nodiscard]] int last() const { return frames_.size() - 1; }
    [[nodiscard]] int ease() const { return std::min(frames_in(ease_time, dt_), last() / 2); }
    [[nodiscard]] Vec3 net_move(int joint) const { return poses_[3][joint].position - poses_[0][joint].position; }

    /// Whether a joint goes along with the body, as a root that stays at the origin does not.
    [[nodiscard]] bool travels(int joint) const {
        return joint != no_joint && (skeleton_.is_under(joint, model_.character().pelvis) ||
                                     (net_move(joint) - travel_).norm() < net_move(joint).norm());
    }

    /// The move of a joint from one of the poses to the next, against the travel.
    [[nodiscard]] Vec3 step_from(int pose, int joint) const {
        return poses_[pose + 1][joint].position - poses_[pose][joint].position - travel_ / last();
    }

    /// From the first pose to where a joint is so many `steps` after the last.
    [[nodiscard]] Vec3 gap_at(int joint, int steps) const {
        return net_move(joint) - travel_ + steps * (step_from(0, joint) + step_from(2, joint)) / 2;
    }

    /// Whether the feet reverse at the seam at about their usual speed, as they do after half a cycle.
    [[nodiscard]] bool reverses_at_seam() const {
        double agreement = 0;
        double usual = 0;
        for (const Leg& leg : model_.character().legs) {
            const Path ankle = slice(model_.path_of(clip_, leg.ankle), frames_);
            for (int i = 0; i < last(); ++i) {
                usual += (ankle[i + 1] - ankle[i] - travel_ / last()).squaredNorm() / last();
            }
            agreement += step_from(0, leg.ankle).dot(step_from(2, leg.ankle));
        }
        return agreement < -std::max(usual / 2, square(min_speed * dt_));
    }

    [[nodiscard]] const Mat3& parent_basis(int joint) const {
        return skeleton_[joint].parent == no_joint ? model_.world().basis : poses_[0][skeleton_[joint].parent].basis;
    }

    /// The part of the travel that is in the translation of this joint.
    [[nodiscard]] Vec3 own_travel(int joint) const {
        return travels(joint) && !travels(skeleton_[joint].parent) ? Vec3(parent_basis(joint).inverse() * travel_)
                                                                   : Vec3::Zero();
    }

    /// A metre, in the units of its translation.
    [[nodiscard]] double metre_of(int joint) const { return std::sqrt(3 / parent_basis(joint).squaredNorm()); }

    [[nodiscard]] Path closing_shifts(int joint) const {
        const auto at = [&](int i) { return clip_.tracks[joint].translation[frames_.start + i]; };
        const Vec3 gap = at(0) + own_travel(joint) - at(last());
        const Path easing = easing_of(last(), ease(), [&](int i) -> Vec3 { return at(i + 1) - at(i); });
        return tabulate<Vec3>(frames_.size(), [&](int i) -> Vec3 { return gap * i / last() + easing[i]; });
    }

    [[nodiscard]] std::vector<Quat> closed_rotations(int joint) const {
        const auto given = [&](int i) { return clip_.tracks[joint].rotation[frames_.start + i]; };
        const Vec3 gap = log_map(given(0) * given(last()).conjugate());
        const auto closed = [&](int i) -> Quat { return exp_map(gap * i / last()) * given(i); };
        const Path easing =
            easing_of(last(), ease(), [&](int i) { return log_map(closed(i + 1) * closed(i).conjugate()); });
        return tabulate<Quat>(frames_.size(), [&](int i) -> Quat { return exp_map(easing[i]) * closed(i); });
    }

    /// Adds as much of them as the joint can take, if that shows. Both are by frame of the cycle.
    void add_changes(std::vector<TrackEdit>& edits, int joint, const Path& shifts,
                     const std::vector<Quat>& rotations) const {
        const Joint& own = skeleton_[joint];
        const Vec3 free = Eigen::Matrix<bool, 3, 1>(own.can_translate.data()).cast<double>();
        TrackEdit edit{joint};
        for (int i = 1; i <= last(); ++i) {
            if (const Vec3 shift = free.cwiseProduct(shifts[i]);
                shift.allFinite() && shift.norm() > closed_enough * metre_of(joint)) {
                edit.shift.resize(clip_.frames(), Vec3::Zero());
                edit.shift[frames_.start + i] = shift;
            }
            const Quat allowed = own.limits ? own.limits->rotation(own.limits->angles_of(rotations[i])) : rotations[i];
            const Quat turn = allowed * clip_.tracks[joint].rotation[frames_.start + i].conjugate();
            if (own.rotation_channels > 0 && turn.vec().norm() > closed_enough) {
                edit.turn.resize(clip_.frames(), Quat::Identity());
                edit.turn[frames_.start + i] = turn;
            }
        }
        if (!edit.shift.empty() || !edit.turn.empty()) {
            add_edit(edits, std::move(edit));
        }
    }

    const BodyModel& model_;
    const Skeleton& skeleton_;
    const Clip& clip_;
    FrameRange frames_;
    double dt_;
    std::vector<int> joints_;
    std::vector<std::vector<WorldTransform>> poses_;  ///< Of the first two frames and the last two.
    Vec3 travel_;                                     ///< Of the body in one cycle.
};

}  // namespace

std::vector<int> closed_joints(const BodyModel& model) {
    const Character& character = model.character();
    // What is above its root may carry other characters too.
    const int top = character.name.empty() ? model.skeleton().with_ancestors({character.root}).front() : character.root;
    std::vector<int> joints = model.skeleton().all_joints();
    const std::vector<int> legs = model.joints_to_load(Limbs::legs);
    std::erase_if(joints, [&](int joint) {
        return !model.skeleton().is_under(joint, top) && std::ranges::count(legs, joint) == 0;
    });
    return joints;
}

void close_loops(Repairs& repairs, const BodyModel& model, const Clip& clip, double dt,
                 const std::vector<FrameRange>& cycles) {
    for (const FrameRange frames : cycles) {
        const Cycle cycle(model, clip, frames, dt);
        const bool lacks_a_frame = cycle.lacks_a_frame();
        if (const std::string reason = cycle.reason_not_to_close(lacks_a_frame ? 1 : 0); !reason.empty()) {
            repairs.warnings.push_back({"loop_not_closed", reason, frames.start, frames.end});
            continue;
        }
        repairs.closed.push_back(frames);
        if (lacks_a_frame) {
            const std::vector<TrackEdit> retiming = cycle.retiming();
            std::ranges::for_each(retiming, [&](const TrackEdit& edit) { add_edit(repairs.edits, edit); });
            const Clip retimed = with_edits(clip, retiming);
            Cycle(model, retimed, frames, dt).add_closing(repairs.edits);
        } else {
            cycle.add_closing(repairs.edits);
        }
    }
}

}  // namespace footplant
