#pragma once

// The frames at which a problem has unknowns.

#include "footplant/core/solve/problem.h"

namespace footplant {

/// The most knots that a term may look at.
inline constexpr int longest_span = 4;

/// The sites and the last link of every limb, at some frames.
class Poses {
public:
    Poses() = default;
    /// `parameters` have a column for each of `frames`.
    Poses(const Problem& problem, const std::vector<int>& frames, const Parameters& parameters);

    [[nodiscard]] const Vec3& position(std::size_t knot, int limb, int site) const {
        return positions_[knot * first_sites_.back() + first_sites_[limb] + site];
    }
    [[nodiscard]] const Mat3& end_basis(std::size_t knot, int limb) const {
        return end_bases_[knot * (first_sites_.size() - 1) + limb];
    }

private:
    std::vector<int> first_sites_ = {0};  ///< By limb, among those of one knot, and then their number.
    Path positions_;
    std::vector<Mat3> end_bases_;
};

struct Knots {
    const Problem& problem;
    std::vector<int> frames;
    int stride = 1;        ///< The usual number of frames from one to the next.
    int own = 0;           ///< How many count. A cycle has more, which repeat its first ones.
    int last = 0;          ///< The last that is within the clip.
    FrameRange unknowns;   ///< The parameters that are solved for.
    Signal stiffness;      ///< By parameter, that of its Dof. The root's is 1.
    Parameters reference;  ///< Changes are small and smooth against this.
    Eigen::Array<bool, Eigen::Dynamic, Eigen::Dynamic> pinned;  ///< Whether a parameter stays at its reference.
    Poses inputs;                          ///< With no change at all. Empty unless a limit needs them.
    const SiteTargets* targets = nullptr;  ///< Only where each frame is solved alone.
    double usual_pop = 0;    ///< The angular acceleration that the input's knees nearly never pass, in rad/s².
    double jerk_weight = 0;  ///< Per m/s³.
    /// A knot has converged once a step changes its parameters by less than this, in metres or radians.
    double step_tolerance = 0.01;

    [[nodiscard]] int size() const { return count(frames); }
    /// Whether any of the frames that a knot reaches has its flag set.
    [[nodiscard]] bool is_near(const Flags& flags, int knot) const {
        return count_set(flags, {frames[knot] - stride + 1, frames[knot] + stride}) > 0;
    }
    /// The angular acceleration of a knee or an elbow in the input, at a knot.
    [[nodiscard]] double input_pop(const MidJoint& joint, int knot) const;
    /// Prefetches what the terms will soon read. A long take has too many arrays for the processor to foresee that.
    void prefetch_after(int knot) const;
    [[nodiscard]] Poses input_poses() const { return {problem, frames, 0 * reference}; }
};

/// At `frames`, which are about `stride` apart, for all parameters. The reference is the root's target, and no turn.
[[nodiscard]] Knots knots_at(const Problem& problem, std::vector<int> frames, int stride);

/// The same over all the frames that are solved.
[[nodiscard]] Knots knots_of(const Problem& problem, int stride);

/// `parameters` at `knots`, brought to every knot of `dense` by a Catmull-Rom spline.
[[nodiscard]] Parameters interpolated(const Knots& knots, Parameters parameters, Knots dense);

}  // namespace footplant
