#pragma once

#include "footplant/core/solve/knots.h"

namespace footplant {

/// Some parameters and their poses, as an error term sees them from one knot. A `step` counts knots from that one.
class Window {
public:
    /// It poses each knot as it is looked at, unless it is given `poses`.
    Window(const Knots& knots, const Parameters& parameters, const Poses* poses = nullptr)
        : knots_(knots), parameters_(parameters), poses_(poses) {}

    void move_to(int knot) { knot_ = knot; }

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

    [[nodiscard]] const LimbPose& pose(int step, int limb) const;
    [[nodiscard]] const LimbPose& input(int step, int limb) const { return knots_.inputs[knot_ + step][limb]; }
    [[nodiscard]] Vec3 position(int step, int limb, int site) const { return pose(step, limb).sites[site].position; }
    /// How far a site is from where the input has it.
    [[nodiscard]] Vec3 offset(int step, int limb, int site) const {
        return position(step, limb, site) - input(step, limb).sites[site].position;
    }
    /// How much further than its anchor a site moves up to the next knot.
    [[nodiscard]] Vec3 slip(int limb, int site) const;
    /// What the position at `step` is multiplied by in the third derivative over the next four knots.
    [[nodiscard]] double jerk_factor(int step) const;
    /// That derivative for a site, in the input and now.
    [[nodiscard]] std::pair<Vec3, Vec3> jerks(int limb, int site) const;

    /// Calls `work(limb, site, schedule)` for each site of the limbs that are solved.
    template <typename Work>
    void each_site(Work work) const {
        for (int limb = knots_.limbs.start; limb < knots_.limbs.end; ++limb) {
            const std::vector<SiteSchedule>& sites = problem().schedule.sites[limb];
            for (int site = 0; site < count(sites); ++site) {
                work(limb, site, sites[site]);
            }
        }
    }

    /// Calls `work(dof)` for each degree of freedom of those limbs.
    template <typename Work>
    void each_dof(Work work) const {
        for (int limb = knots_.limbs.start; limb < knots_.limbs.end; ++limb) {
            const LimbChain& chain = problem().body.limbs[limb];
            for (const Link& link : chain.links) {
                if (chain.owns(link)) {
                    std::ranges::for_each(link.dofs, work);
                }
            }
        }
    }

private:
    struct Posed {
        int knot = -1;
        std::vector<LimbPose> limbs;
    };

    const Knots& knots_;
    const Parameters& parameters_;
    const Poses* poses_;
    int knot_ = 0;
    mutable std::array<Posed, longest_span> posed_;  // By knot, modulo their number: a sweep poses each knot once.
};

}  // namespace footplant
