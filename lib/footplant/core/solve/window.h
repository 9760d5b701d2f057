#pragma once

#include "footplant/core/solve/knots.h"
#include "footplant/core/solve/limb_pose.h"

namespace footplant {

/// Some parameters and their poses, as an error term sees them from one knot. A `step` counts knots from that one.
class Window {
public:
    /// It poses each knot as it is looked at, unless it is given `poses`.
    Window(const Knots& knots, const Parameters& parameters, const Poses* poses = nullptr)
        : knots_(knots), parameters_(parameters), poses_(poses), posed_(knots.problem.body.limbs.size()) {}

    void move_to(int knot) {
        knot_ = knot;
        if (knots_.stride > 1 || knot % 4 == 0) {
            knots_.prefetch_after(knot);
        }
    }

    [[nodiscard]] const Problem& problem() const { return knots_.problem; }
    [[nodiscard]] const Knots& knots() const { return knots_; }
    [[nodiscard]] int knot() const { return knot_; }
    [[nodiscard]] int frame(int step = 0) const { return knots_.frames[knot_ + step]; }
    [[nodiscard]] const Placement& placement(int step = 0) const { return problem().placements[frame(step)]; }
    /// The intervals of the clip up to the next knot.
    [[nodiscard]] FrameRange intervals() const { return {frame(0), frame(1)}; }
    /// The usual time from one knot to the next.
    [[nodiscard]] double dt() const { return knots_.stride * problem().dt; }

    [[nodiscard]] double value(int step, int parameter) const { return parameters_(parameter, knot_ + step); }
    /// That value less its reference.
    [[nodiscard]] double change(int step, int parameter) const {
        return value(step, parameter) - knots_.reference(parameter, knot_ + step);
    }
    /// The shift of the root, over still ground.
    [[nodiscard]] Vec3 shift(int step = 0) const {
        return placement(step).place.turned(Vec3(&parameters_(0, knot_ + step)));
    }

    [[nodiscard]] const LimbPose& pose(int step, int limb) const {
        Posed& posed = posed_[limb][static_cast<unsigned>(knot_ + step) % longest_span];
        return posed.knot == knot_ + step ? posed.pose : pose_anew(knot_ + step, limb, posed);
    }
    [[nodiscard]] const Vec3& position(int step, int limb, int site) const {
        return poses_ != nullptr ? poses_->position(knot_ + step, limb, site) : pose(step, limb).sites[site].position;
    }
    /// Where the input has a site.
    [[nodiscard]] const Vec3& input(int step, int limb, int site) const {
        return knots_.inputs.position(knot_ + step, limb, site);
    }
    /// How far a site is from there.
    [[nodiscard]] Vec3 offset(int step, int limb, int site) const {
        return position(step, limb, site) - input(step, limb, site);
    }
    /// What becomes of a `direction` that the input has fixed to the last link of a limb.
    [[nodiscard]] Vec3 turned(int limb, const Vec3& direction) const {
        return pose(0, limb).end_basis * (knots_.inputs.end_basis(knot_, limb).inverse() * direction);
    }
    /// How much further than its anchor a site moves up to the next knot.
    [[nodiscard]] Vec3 slip(int limb, int site) const {
        const Path& anchor = problem().schedule.sites[limb][site].anchor;
        return position(1, limb, site) - position(0, limb, site) - anchor[frame(1)] + anchor[frame(0)];
    }
    /// What the positions at the next four knots are multiplied by in their third derivative.
    [[nodiscard]] std::array<double, longest_span> jerk_factors() const;
    /// That derivative for a site, in the input and now, given those `factors`.
    [[nodiscard]] std::pair<Vec3, Vec3> jerks(int limb, int site,
                                              const std::array<double, longest_span>& factors) const;

    /// Calls `work(limb, site, schedule)` for each site that has a schedule.
    template <typename Work>
    void each_site(Work work) const {
        for (int limb = 0; limb < count(problem().body.limbs); ++limb) {
            const std::vector<SiteSchedule>& sites = problem().schedule.sites[limb];
            for (int site = 0; site < count(sites); ++site) {
                work(limb, site, sites[site]);
            }
        }
    }

private:
    struct Posed {
        int knot = -1;
        LimbPose pose;
    };

    const LimbPose& pose_anew(int knot, int limb, Posed& posed) const;

    const Knots& knots_;
    const Parameters& parameters_;
    const Poses* poses_;
    int knot_ = 0;
    /// By limb, and by knot modulo their number: a sweep poses each knot once.
    mutable std::vector<std::array<Posed, longest_span>> posed_;
};

}  // namespace footplant
