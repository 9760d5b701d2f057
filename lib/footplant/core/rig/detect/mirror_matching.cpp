// Pairs each limb with its mirror image, greedily and best first.

#include "footplant/core/rig/detect/stages.h"

namespace footplant::rig {
namespace {

/// How badly `other` mirrors `limb` about `fork`, in the unit of Limb::score. Nothing if it is no mirror image at all.
std::optional<double> mirror_cost(const SkeletonStats& stats, const Limb& limb, const Limb& other, int fork) {
    // The logarithm of the ratio of a bone to its mirror. Captured bodies are not symmetric.
    constexpr double max_asymmetry = 0.18;
    // As shares of the limb's length.
    constexpr double max_width = 2;
    constexpr double max_width_change = 0.15;
    constexpr double max_off_centre = 0.15;
    const double length = limb.length();
    const double asymmetry =
        std::max(std::abs(std::log(limb.thigh / other.thigh)), std::abs(std::log(limb.shin / other.shin)));
    if (asymmetry > max_asymmetry) {
        return std::nullopt;
    }
    const auto farther_by = [&](int pose) {
        return stats.between(fork, limb.hip, pose).norm() - stats.between(fork, other.hip, pose).norm();
    };
    const double off_centre = std::abs(stats.mean(farther_by)) / length;
    // Hips that are animated in the space of a far root lie at any distance from it.
    if (off_centre > max_off_centre && !stats[limb.hip].translates) {
        return std::nullopt;
    }
    const Summary width = stats.distance(limb.hip, other.hip);
    // A cartoon's limbs may be keyed apart from its body.
    const auto is_free = [&](int hip) { return stats[hip].translates && stats[hip].parent == fork; };
    const bool hips_meet = width.median < same_place * length;
    if (width.median > max_width * length ||
        (width.spread() > max_width_change * length && !(is_free(limb.hip) && is_free(other.hip))) ||
        (hips_meet && stats.distance(limb.knee, other.knee).median < same_place * length)) {
        return std::nullopt;
    }
    // Mirrored legs swing past each other. Those on one side of an animal swing to and from each other.
    const Summary swing_across = stats.summarise([&](int pose) {
        return (stats.between(limb.hip, limb.ankle, pose) - stats.between(other.hip, other.ankle, pose))
            .dot(stats.direction(limb.hip, other.hip, pose));
    });
    // Where legs are copies, only the rest pose tells a mirror from a neighbour. Most are mirrored along X.
    const Vec3 mirrored_end = stats.between(fork, limb.end(), stats.rest()).cwiseProduct(Vec3(-1, 1, 1));
    const double rest_error = (mirrored_end - stats.between(fork, other.end(), stats.rest())).norm() / length;
    return score_of({{0.6, ramp(rest_error, 0, max_off_centre)},
                     {3, asymmetry + std::min(off_centre, max_off_centre)},
                     {0.3, swing_across.spread() / length},
                     {1, width.median / length},
                     {0.5, hips_meet},
                     {0.3, limb.named_side(stats) * other.named_side(stats) > 0}});
}

/// How far two limbs differ in the lengths of their bones and of those above and below, as a share of the first.
double length_error(const SkeletonStats& stats, const Limb& limb, const Limb& other) {
    const bool are_comparable = stats.is_reparented(limb.ankle) == stats.is_reparented(other.ankle);
    const double below = are_comparable ? stats[limb.ankle].chain_length - stats[other.ankle].chain_length : 0;
    const double above = stats[limb.hip].translates ? 0 : stats[limb.hip].length - stats[other.hip].length;
    return (std::abs(limb.thigh - other.thigh) + std::abs(limb.shin - other.shin) + std::abs(below) + std::abs(above)) /
           limb.length();
}

class Matcher {
public:
    explicit Matcher(const SkeletonStats& stats) : stats_(stats) {
        auto by_length = tabulate<const Limb*>(count(limbs_), [&](int i) { return &limbs_[i]; });
        std::ranges::stable_sort(by_length, {}, &Limb::length);
        for (const Limb* limb : by_length) {
            for_each_fork(*limb, [&](int fork, int branch) { joints_[fork].below.push_back({limb, branch}); });
        }
        measure_forks();
        find_closest_mirrors();
    }

    [[nodiscard]] std::vector<LimbPair> match() {
        std::vector<LimbPair> pairs;
        for (const Limb& limb : limbs_) {
            if (const std::optional<LimbPair> pair = is_available(limb) ? best_pair(limb) : std::nullopt) {
                std::ranges::for_each(pair->limbs, [&](const Limb& one) { take(one); });
                pairs.push_back(*pair);
            }
        }
        return pairs;
    }

private:
    /// A limb under a fork, and the child of the fork that leads to it.
    struct Entry {
        const Limb* limb;
        int branch;
    };

    struct JointState {
        std::vector<Entry> below;     ///< The limbs under it, shortest first.
        double fork_size = 0;         ///< The length of the longest mirrored limbs that fork here.
        int largest_fork = no_joint;  ///< The joint at or under it with the greatest `fork_size`.
        /// Over the limbs that it is the knee or ankle of: the least `length_error` of a mirror, and that one's knee.
        double closest_error = INFINITY;
        int closest_knee = no_joint;
        bool is_taken = false;  ///< The bone that leads to it is part of a pair.
    };

    /// Visits the nearest ancestors of a hip, each with its child on the way there.
    void for_each_fork(const Limb& limb, const auto& visit) const {
        constexpr int max_steps = 8;
        for (int step = 0, branch = limb.hip; step < max_steps && stats_[branch].parent != no_joint; ++step) {
            visit(stats_[branch].parent, branch);
            branch = stats_[branch].parent;
        }
    }

    /// Calls `visit(own, other, fork)` on the limbs of similar length in other branches.
    void for_each_candidate(const Limb& limb, const auto& visit) const {
        // So many longer ones, and as many shorter. It bounds the work on hair.
        constexpr std::ptrdiff_t max_candidates = 24;
        for_each_fork(limb, [&](int fork, int branch) {
            const std::vector<Entry>& entries = joints_[fork].below;
            const auto place = [](const Entry& entry) { return std::pair(entry.limb->length(), entry.limb); };
            const auto own = std::ranges::lower_bound(entries, std::pair(limb.length(), &limb), {}, place);
            const auto last = own + std::min(max_candidates, entries.end() - own);
            for (auto other = own - std::min(max_candidates, own - entries.begin()); other != last; ++other) {
                if (other->branch != branch) {
                    visit(*own, *other, fork);
                }
            }
        });
    }

    void measure_forks() {
        for (const Limb& limb : limbs_) {
            for_each_candidate(limb, [&](const Entry& /*own*/, const Entry& other, int fork) {
                if (joints_[fork].fork_size < limb.length() && mirror_cost(stats_, limb, *other.limb, fork)) {
                    joints_[fork].fork_size = limb.length();
                }
            });
        }
        for (int joint = stats_.size() - 1; joint >= 0; --joint) {
            const int largest = joints_[joint].largest_fork;
            const int parent = stats_.skeleton()[joint].parent;
            if (parent != no_joint && joints_[largest].fork_size > joints_[joints_[parent].largest_fork].fork_size) {
                joints_[parent].largest_fork = largest;
            }
        }
    }

    void find_closest_mirrors() {
        for (const Limb& limb : limbs_) {
            for_each_candidate(limb, [&](const Entry& own, const Entry& other, int fork) {
                const double error = length_error(stats_, limb, *other.limb);
                for (const int joint : {limb.knee, limb.ankle}) {
                    if (error < joints_[joint].closest_error && cost_of(own, other, fork)) {
                        joints_[joint].closest_error = error;
                        joints_[joint].closest_knee = other.limb->knee;
                    }
                }
            });
        }
    }

    /// Whether the branch that leads to a limb is a whole character, and not one side of one: it has long mirrored
    /// limbs of its own, well away from `fork`.
    [[nodiscard]] bool is_whole_body(const Entry& entry, int fork) const {
        constexpr double shortest = 0.25;
        constexpr double nearest = 0.35;
        constexpr double nearest_at_hip = 0.6;  // The panels of a skirt may fork from a thigh.
        const int inner = joints_[entry.branch].largest_fork;
        const double size = joints_[inner].fork_size;
        const int hip = entry.limb->hip;
        return size > shortest * entry.limb->length() && (inner == hip || !stats_.skeleton().is_under(inner, hip)) &&
               stats_.between(fork, inner, stats_.mid()).norm() > (inner == hip ? nearest_at_hip : nearest) * size;
    }

    /// As `mirror_cost`, but the limbs of two characters are no pair.
    [[nodiscard]] std::optional<double> cost_of(const Entry& own, const Entry& other, int fork) const {
        const bool are_two_bodies = is_whole_body(own, fork) && is_whole_body(other, fork);
        return are_two_bodies ? std::nullopt : mirror_cost(stats_, *own.limb, *other.limb, fork);
    }

    /// Whether the bones of `one` have a much closer mirror elsewhere than in `mate`, as a leg has beside a tail.
    [[nodiscard]] bool has_closer_mirror(const Limb& one, const Limb& mate) const {
        constexpr double much_closer = 4;
        const JointState& knee = joints_[one.knee];
        return length_error(stats_, one, mate) > coincident + much_closer * knee.closest_error &&
               !stats_.skeleton().is_under(knee.closest_knee, mate.hip) &&
               !stats_.skeleton().is_under(mate.hip, knee.closest_knee);
    }

    /// Whether no bone of it is taken, and it is not a trunk. The trunks of two characters mirror each other too, but
    /// long limbs fork from them.
    [[nodiscard]] bool is_available(const Limb& limb) const {
        constexpr double max_fork_within = 0.4;
        constexpr double max_fork_at_ends = 0.8;
        for (int joint = limb.ankle; joint != limb.hip; joint = stats_[joint].parent) {
            if (joints_[joint].is_taken ||
                (joint != limb.ankle && joints_[joint].fork_size > max_fork_within * limb.length())) {
                return false;
            }
        }
        return std::max(joints_[limb.hip].fork_size, joints_[limb.ankle].fork_size) <= max_fork_at_ends * limb.length();
    }

    [[nodiscard]] std::optional<LimbPair> best_pair(const Limb& limb) const {
        std::optional<LimbPair> best;
        double best_score = 0;
        for_each_candidate(limb, [&](const Entry& own, const Entry& candidate, int fork) {
            const Limb& other = *candidate.limb;
            if (!is_available(other) || has_closer_mirror(limb, other) || has_closer_mirror(other, limb)) {
                return;
            }
            if (const auto cost = cost_of(own, candidate, fork); cost && (!best || other.score - *cost > best_score)) {
                best = {{limb, other}, fork};
                best_score = other.score - *cost;
            }
        });
        return best;
    }

    void take(const Limb& limb) {
        for (int joint = limb.end(); joint != limb.hip; joint = stats_[joint].parent) {
            joints_[joint].is_taken = true;
        }
    }

    const SkeletonStats& stats_;
    std::vector<Limb> limbs_ = find_limbs(stats_);
    std::vector<JointState> joints_ =
        tabulate<JointState>(stats_.size(), [](int joint) { return JointState{.largest_fork = joint}; });
};

}  // namespace

std::vector<LimbPair> find_limb_pairs(const SkeletonStats& stats) {
    return Matcher(stats).match();
}

}  // namespace footplant::rig
