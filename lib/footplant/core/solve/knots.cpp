#include "footplant/core/solve/knots.h"

#include "footplant/core/motion/packet.h"
#include "footplant/core/solve/limb_pose.h"

namespace footplant {

namespace {

/// So many frames ahead, data is prefetched.
constexpr int ahead = 24;

template <typename Value>
void fetch(const std::vector<Value>& values, std::size_t at) {
    if (at + 1 < values.size()) {
        prefetch(&values[at]);
        prefetch(&values[at + 1]);
    }
}

void prefetch_pose_after(const Problem& problem, int frame) {
    // A guess, which is wrong only at the ends of a cycle.
    const int source = problem.placements[frame].source + ahead;
    fetch(problem.placements, frame + ahead);
    for (const LimbChain& limb : problem.body.limbs) {
        for (const Link& link : limb.links) {
            fetch(problem.clip.tracks[link.joint].translation.values, problem.body.frames.start + source);
            fetch(problem.clip.tracks[link.joint].rotation.values, problem.body.frames.start + source);
            std::ranges::for_each(link.dofs, [&](const Dof& dof) { fetch(dof.axis, source); });
        }
        if (limb.mid_joint) {
            fetch(limb.mid_joint->bends, source);
        }
    }
}

}  // namespace

void Knots::prefetch_after(int knot) const {
    prefetch_pose_after(problem, frames[knot]);
    const int frame = frames[knot] + ahead;
    if (targets != nullptr) {
        for (const std::vector<SiteTarget>& limb : *targets) {
            for (const SiteTarget& site : limb) {
                fetch(site.position, frame);
                fetch(site.firmness, frame);
            }
        }
        return;
    }
    for (const std::vector<SiteSchedule>& limb : problem.schedule.sites) {
        for (const SiteSchedule& site : limb) {
            fetch(site.anchor, frame);
            for (const Signal* signal :
                 {&site.rest, &site.drag, &site.steadiness, &site.height, &site.confidence, &site.least_rise}) {
                fetch(*signal, frame);
            }
        }
    }
}

Poses::Poses(const Problem& problem, const std::vector<int>& frames, const Parameters& parameters) {
    const std::vector<LimbChain>& limbs = problem.body.limbs;
    for (const LimbChain& limb : limbs) {
        first_sites_.push_back(first_sites_.back() + count(limb.sites));
    }
    positions_.reserve(frames.size() * first_sites_.back());
    end_bases_.reserve(frames.size() * limbs.size());
    std::vector<LimbPose> poses(limbs.size());
    for (int knot = 0; knot < count(frames); ++knot) {
        prefetch_pose_after(problem, frames[knot]);
        for (int limb = 0; limb < count(limbs); ++limb) {
            pose_limb(problem, limbs[limb], frames[knot], &parameters(0, knot), poses[limb], false);
            std::ranges::transform(poses[limb].sites, std::back_inserter(positions_), &SitePose::position);
            end_bases_.push_back(poses[limb].end_basis);
        }
    }
}

double Knots::input_pop(const MidJoint& joint, int knot) const {
    const auto bend = [&](int step) {
        const int frame = std::clamp(frames[knot] + step * stride, 0, count(problem.placements) - 1);
        return joint.bends[problem.placements[frame].source];
    };
    return (bend(-1) - 2 * bend(0) + bend(1)) / square(stride * problem.dt);
}

Knots knots_at(const Problem& problem, std::vector<int> frames, int stride) {
    const int size = count(frames);
    Knots knots{problem, std::move(frames), stride, size, size - 1, {0, problem.body.size()}};
    knots.stiffness.assign(problem.body.size(), 1);
    problem.body.each_dof(
        [&](const Dof& dof) { std::fill_n(&knots.stiffness[dof.parameter], dof.size(), dof.stiffness); });
    knots.reference = Parameters::Zero(problem.body.size(), size);
    knots.pinned.setZero(problem.body.size(), size);
    for (int knot = 0; knot < size; ++knot) {
        const int frame = knots.frames[knot];
        knots.reference.col(knot).head<root_parameters>() =
            problem.root.target[frame] + Vec3(0, problem.schedule.lift[frame], 0);
        auto pinned = knots.pinned.col(knot);
        pinned[1] = knots.is_near(problem.pinned.pelvis, knot);
        pinned[0] = pinned[2] = pinned[1] || problem.pinned.keeps_path;
        for (int limb = 0; limb < count(problem.body.limbs); ++limb) {
            if (const FrameRange own = problem.body.limbs[limb].parameters;
                knots.is_near(problem.pinned.limbs[limb], knot)) {
                pinned.segment(own.start, own.size()) = true;
            }
        }
    }
    return knots;
}

Knots knots_of(const Problem& problem, int stride) {
    const int intervals = problem.frames.size() - 1;
    // A very short clip still has enough knots for every term.
    stride = std::clamp(intervals / longest_span, 1, stride);
    const int spans = (intervals + stride / 2) / stride;
    const auto frame_of = [&](std::int64_t i) {
        return problem.frames.start + static_cast<int>(i * intervals / spans);
    };
    Knots knots = knots_at(problem, tabulate<int>(spans + (problem.is_cycle ? longest_span - 1 : 1), frame_of), stride);
    knots.own = spans + (problem.is_cycle ? 0 : 1);
    knots.last = spans - (problem.frames.size() > problem.body.frames.size() ? 1 : 0);
    return knots;
}

Parameters interpolated(const Knots& knots, Parameters parameters, Knots dense) {
    const Parameters& changes = parameters -= knots.reference;
    const auto at = [&](int knot) {
        return &changes(0,
                        knots.problem.is_cycle ? (knot + knots.own) % knots.own : std::clamp(knot, 0, knots.own - 1));
    };
    for (int i = 0, knot = 0; i < dense.size(); ++i) {
        knot += dense.frames[i] > knots.frames[knot + 1] ? 1 : 0;
        const double t =
            static_cast<double>(dense.frames[i] - knots.frames[knot]) / (knots.frames[knot + 1] - knots.frames[knot]);
        const double ease = square(t) * (3 - 2 * t);
        const double leaving = t * square(1 - t) / 2;
        const double arriving = square(t) * (1 - t) / 2;
        const auto [before, from, to, after] = std::array{at(knot - 1), at(knot), at(knot + 1), at(knot + 2)};
        double* const values = &dense.reference(0, i);
        for (int n = 0; n < changes.rows(); ++n) {
            values[n] += dense.pinned(n, i) ? 0
                                            : from[n] + ease * (to[n] - from[n]) +
                                                  (leaving * (to[n] - before[n]) - arriving * (after[n] - from[n]));
        }
    }
    return std::move(dense.reference);
}

}  // namespace footplant
