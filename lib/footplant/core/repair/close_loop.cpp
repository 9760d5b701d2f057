// The gap from the last pose to the first is spread over the whole cycle, and a kink at the seam over the frames beside
// it, after Daniel Holden, "Creating Looping Animations from Motion Capture" (2022).

#include "footplant/core/repair/close_loop.h"

namespace footplant {
namespace {

// A cycle is far off if its joints are further than this from their first places, in metres: the root mean square of
// the legs, and the furthest of all.
constexpr double widest_mean_gap = 0.15;
constexpr double widest_gap = 0.4;
/// s over which a kink is eased out on each side. A gap in velocity counts as what it moves in a quarter of this.
constexpr double ease_time = 0.25;
/// m. A cycle that ends nearer than this to where it began is in place, and has only drifted.
constexpr double least_travel = 0.15;
/// In metres or radians. Less is the rounding of a file.
constexpr double closed_enough = 2e-6;

Vec3 vector_of(const Quat& turn) {
    const Eigen::AngleAxisd form(turn);
    return form.angle() * form.axis();
}

Quat turn_by(const Vec3& vector) {
    return vector.isZero(0) ? Quat(Quat::Identity()) : Quat(Eigen::AngleAxisd(vector.norm(), vector.normalized()));
}

/// How much more sharply a path bends at its seam than beside it. `step(i)` is its move from frame `i` to the next.
template <typename Step>
Vec3 kink_of(int last, const Step& step) {
    const Vec3 after = step(1) - step(0);
    const Vec3 before = step(last - 1) - step(last - 2);
    return step(0) - step(last - 1) - (before + after) / 2;
}

/// Per frame, what takes that kink out and moves neither end. Empty if the path is smooth there.
template <typename Step>
Path easing_of(int last, int ease, double unit, const Step& step) {
    const Vec3 kink = kink_of(last, step);
    const double natural = ((step(1) - step(0)).norm() + (step(last - 1) - step(last - 2)).norm()) / 4;
    if (ease < 2 || kink.norm() < natural + 8 * closed_enough * unit) {
        return {};
    }
    const auto bump = [&](int i) {
        const int from_seam = std::min(i, last - i);
        return from_seam * square(std::max(1 - 1.0 * from_seam / ease, 0.0));
    };
    const double own = kink_of(last, [&](int i) { return Vec3(bump(i + 1) - bump(i), 0, 0); }).x();
    return tabulate<Vec3>(last + 1, [&](int i) -> Vec3 { return -bump(i) / own * kink; });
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
        const bool climbs = std::abs(net.y()) > least_travel && horizontal(net).norm() > std::abs(net.y());
        travel_ = horizontal(net).norm() < least_travel ? Vec3::Zero() : climbs ? net : horizontal(net);
    }

    /// Empty if it almost closes.
    [[nodiscard]] std::string why_far_off() const {
        const auto gap_of = [&](int joint) {
            const auto at = [&](int pose) { return poses_[pose][joint].position; };
            const Vec3 turn = (at(1) - at(0) - at(3) + at(2)) / dt_;
            // A foot that lands at the seam is stopped by the ground, and no cycle is the worse for that.
            const double slowest =
                std::min((at(1) - at(0) - travel_ / last()).norm(), (at(3) - at(2) - travel_ / last()).norm()) / dt_;
            return (net_move(joint) - travel_).norm() + ease_time / 4 * std::min(turn.norm(), 2 * slowest);
        };
        const std::vector<int> legs = model_.moving_joints();
        double mean = 0;
        std::ranges::for_each(legs, [&](int joint) { mean += square(gap_of(joint)) / count(legs); });
        int worst = legs.front();
        for (const int joint : joints_) {
            const bool counts =
                skeleton_.is_under(joint, model_.character().pelvis) || std::ranges::count(legs, joint) > 0;
            worst = counts && !skeleton_[joint].is_end_site && gap_of(joint) > gap_of(worst) ? joint : worst;
        }
        if (mean < square(widest_mean_gap) && gap_of(worst) < widest_gap) {
            return {};
        }
        return "the last pose is too far from the first, by " + std::to_string(std::lround(100 * gap_of(worst))) +
               " cm at '" + skeleton_[worst].name +
               "', so the loop is not closed; --range can choose frames that match better";
    }

    void add_edits(std::vector<TrackEdit>& edits) const {
        for (const int joint : closed_joints(model_)) {
            TrackEdit edit{joint, shifts_of(joint), turns_of(joint)};
            if (!edit.shift.empty() || !edit.turn.empty()) {
                add_edit(edits, std::move(edit));
            }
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

    [[nodiscard]] Path shifts_of(int joint) const {
        const Joint& own = skeleton_[joint];
        const auto at = [&](int i) { return clip_.tracks[joint].translation[frames_.start + i]; };
        const Mat3 basis = own.parent == no_joint ? model_.world().basis : poses_[0][own.parent].basis;
        const Vec3 travel = travels(joint) && !travels(own.parent) ? Vec3(basis.inverse() * travel_) : Vec3::Zero();
        const Vec3 gap = at(0) + travel - at(last());
        const double unit = std::sqrt(3 / basis.squaredNorm());
        const Path easing = easing_of(last(), ease(), unit, [&](int i) -> Vec3 { return at(i + 1) - at(i); });
        if (!gap.allFinite() || (gap.norm() < closed_enough * unit && easing.empty()) ||
            std::ranges::count(own.can_translate, true) == 0) {
            return {};
        }
        Path shifts(clip_.frames(), Vec3::Zero());
        for (int i = 0; i <= last(); ++i) {
            const Vec3 shift = gap * i / last() + (easing.empty() ? Vec3::Zero() : easing[i]);
            for (int axis = 0; axis < 3; ++axis) {
                shifts[frames_.start + i][axis] = own.can_translate.at(axis) ? shift[axis] : 0;
            }
        }
        return shifts;
    }

    [[nodiscard]] std::vector<Quat> turns_of(int joint) const {
        const Joint& own = skeleton_[joint];
        const auto given = [&](int i) { return clip_.tracks[joint].rotation[frames_.start + i]; };
        const Vec3 gap = vector_of(given(0) * given(last()).conjugate());
        const auto closed = [&](int i) -> Quat { return turn_by(gap * i / last()) * given(i); };
        const Path easing =
            easing_of(last(), ease(), 1, [&](int i) { return vector_of(closed(i + 1) * closed(i).conjugate()); });
        if (own.rotation_channels == 0 || (gap.norm() < closed_enough && easing.empty())) {
            return {};
        }
        std::vector<Quat> turns(clip_.frames(), Quat::Identity());
        for (int i = 1; i <= last(); ++i) {
            const Quat wanted = turn_by(easing.empty() ? Vec3::Zero() : easing[i]) * closed(i);
            turns[frames_.start + i] =
                (own.limits ? own.limits->rotation(own.limits->angles_of(wanted)) : wanted) * given(i).conjugate();
        }
        return turns;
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
    const std::vector<int> legs = model.joints_to_load();
    std::erase_if(joints, [&](int joint) {
        return !model.skeleton().is_under(joint, top) && std::ranges::count(legs, joint) == 0;
    });
    return joints;
}

void close_loops(Repairs& repairs, const BodyModel& model, const Clip& clip, double dt,
                 const std::vector<FrameRange>& cycles) {
    for (const FrameRange frames : cycles) {
        const Cycle cycle(model, clip, frames, dt);
        if (const std::string reason = cycle.why_far_off(); reason.empty()) {
            cycle.add_edits(repairs.edits);
        } else {
            repairs.warnings.push_back({"loop_not_closed", reason, frames.start, frames.end});
        }
    }
}

}  // namespace footplant
