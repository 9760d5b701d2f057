#include "footplant/core/rig/limb_pairs.h"

#include <cmath>
#include <numeric>
#include <optional>

namespace footplant::rig {
namespace {

/// Joints from a hip up to the one that both hips hang from.
constexpr int most_steps_to_anchor = 8;
/// Limbs of like length that are tried as the mirror of one, on either side of it in length. Bounds the work on hair.
constexpr std::ptrdiff_t most_rivals = 24;
/// How far a bone may differ from its mirror, as the logarithm of their ratio. Captured bodies are not symmetric.
constexpr double most_asymmetry = 0.18;

class Matcher {
public:
    explicit Matcher(const Survey& survey)
        : survey_(&survey), limbs_(find_limbs(survey)), below_(survey.size()), taken_(survey.size()) {
        std::vector<const Limb*> by_length;
        by_length.reserve(limbs_.size());
        for (const Limb& limb : limbs_) {
            by_length.push_back(&limb);
        }
        std::ranges::stable_sort(by_length, {}, &Limb::length);
        for (const Limb* limb : by_length) {
            for_each_anchor(*limb, [&](int anchor, int branch) { below_[anchor].push_back({limb, branch}); });
        }
    }

    /// Gives each limb, best first, the best mirror that is still free.
    std::vector<LimbPair> match() {
        measure_forks();
        measure_likeness();
        std::vector<LimbPair> pairs;
        for (const Limb& limb : limbs_) {
            if (const std::optional<LimbPair> pair = is_free(limb) ? best_mirror(limb) : std::nullopt) {
                take(pair->limbs[0]);
                take(pair->limbs[1]);
                pairs.push_back(*pair);
            }
        }
        return pairs;
    }

private:
    /// A limb under an anchor, and the child of the anchor that it hangs from.
    struct Entry {
        const Limb* limb;
        int branch;
    };

    struct Mirror {
        int knee = no_joint;
        double unlikeness = INFINITY;
    };

    /// Visits the joints above a hip, each with its child on the way there.
    template <typename Visit>
    void for_each_anchor(const Limb& limb, const Visit& visit) const {
        int branch = limb.hip;
        for (int step = 0; step < most_steps_to_anchor && (*survey_)[branch].parent != no_joint; ++step) {
            const int anchor = (*survey_)[branch].parent;
            visit(anchor, branch);
            branch = anchor;
        }
    }

    /// How unlike a mirror image `other` is, in the unit of Limb::score. Nothing if it is none.
    [[nodiscard]] std::optional<double> mismatch(const Limb& limb, const Limb& other, int anchor) const {
        // As shares of the limb's length.
        constexpr double widest = 2;
        constexpr double most_sway = 0.15;
        constexpr double most_lopsided = 0.15;
        constexpr double same_place = 0.03;
        // In the unit of Limb::score.
        constexpr double cost_of_asymmetry = 3;
        constexpr double cost_of_width = 1;
        constexpr double cost_of_swing_across = 0.3;
        constexpr double cost_of_rest_pose = 0.6;
        constexpr double cost_of_side = 0.3;
        constexpr double cost_of_hips_at_one_place = 0.5;
        const Survey& survey = *survey_;
        const double length = limb.length();
        const double asymmetry =
            std::max(std::abs(std::log(limb.thigh / other.thigh)), std::abs(std::log(limb.shin / other.shin)));
        if (asymmetry > most_asymmetry) {
            return std::nullopt;
        }
        const auto lean = [&](int pose) {
            return survey.between(anchor, limb.hip, pose).norm() - survey.between(anchor, other.hip, pose).norm();
        };
        const double lopsided = std::abs(survey.mean(lean)) / length;
        // Hips that are animated in the space of a far root lie at any distance from it.
        if (lopsided > most_lopsided && !survey[limb.hip].slides) {
            return std::nullopt;
        }
        const Summary width = survey.distance(limb.hip, other.hip);
        // A cartoon's limbs may be keyed apart from its body.
        const bool are_free = std::ranges::all_of(std::array{limb.hip, other.hip}, [&](int hip) {
            return survey[hip].slides && survey[hip].parent == anchor;
        });
        const bool hips_meet = width.median < same_place * length;
        if (width.median > widest * length || (width.spread() > most_sway * length && !are_free) ||
            (hips_meet && survey.distance(limb.knee, other.knee).median < same_place * length)) {
            return std::nullopt;
        }
        // Legs swing past each other. Those of one side of an animal swing to and from each other.
        const auto reach_across = [&](int pose) {
            const Vec3 across = unit_or(survey.between(limb.hip, other.hip, pose), Vec3::Zero());
            return (survey.between(limb.hip, limb.ankle, pose) - survey.between(other.hip, other.ankle, pose))
                .dot(across);
        };
        // Where legs are copies of each other, only the rest pose tells a mirror from a neighbour. Most face along Y or
        // Z.
        const Vec3 end = survey.between(anchor, limb.end(), survey.rest());
        const Vec3 other_end = survey.between(anchor, other.end(), survey.rest());
        const double unmirrored = (end.cwiseProduct(Vec3(-1, 1, 1)) - other_end).norm() / length;
        return cost_of_rest_pose * ramp(unmirrored, 0, most_lopsided) +
               cost_of_asymmetry * (asymmetry + std::min(lopsided, most_lopsided)) +
               cost_of_swing_across * survey.summarise(reach_across).spread() / length +
               cost_of_width * width.median / length + (hips_meet ? cost_of_hips_at_one_place : 0) +
               (named_side(survey, limb) * named_side(survey, other) > 0 ? cost_of_side : 0);
    }

    /// How far the two differ in the lengths of their bones and of all that hangs from them, as a share of the limb.
    [[nodiscard]] double unlikeness(const Limb& limb, const Limb& other) const {
        const bool are_comparable = survey_->is_adopted(limb.ankle) == survey_->is_adopted(other.ankle);
        const double beyond = are_comparable ? (*survey_)[limb.ankle].reach - (*survey_)[other.ankle].reach : 0;
        const double above = (*survey_)[limb.hip].length - (*survey_)[other.hip].length;
        return (std::abs(limb.thigh - other.thigh) + std::abs(limb.shin - other.shin) + std::abs(beyond) +
                ((*survey_)[limb.hip].slides ? 0 : std::abs(above))) /
               limb.length();
    }

    void measure_likeness() {
        truest_.resize(survey_->size());
        for (const Limb& limb : limbs_) {
            for_each_rival(limb, [&](const Entry& own, const Entry& rival, int anchor) {
                const double unlike = unlikeness(limb, *rival.limb);
                for (const int joint : {limb.knee, limb.ankle}) {
                    if (unlike < truest_[joint].unlikeness && is_mirror(own, rival, anchor)) {
                        truest_[joint] = {rival.limb->knee, unlike};
                    }
                }
                return false;
            });
        }
    }

    /// Whether the bones of `one` have a much truer mirror elsewhere than in `mate`, as a leg has beside a tail.
    [[nodiscard]] bool has_truer_mirror(const Limb& one, const Limb& mate) const {
        constexpr double rounding = 0.02;
        constexpr double much_truer = 4;
        const Mirror& truest = truest_[one.knee];
        const Skeleton& skeleton = survey_->skeleton();
        return unlikeness(one, mate) > rounding + much_truer * truest.unlikeness &&
               !skeleton.is_under(truest.knee, mate.hip) && !skeleton.is_under(mate.hip, truest.knee);
    }

    [[nodiscard]] bool is_mirror(const Entry& own, const Entry& rival, int anchor) const {
        return !(holds_a_body(own, anchor) && holds_a_body(rival, anchor)) && mismatch(*own.limb, *rival.limb, anchor);
    }

    /// Calls `visit(own, other, anchor)` on limbs of like length in other branches, until it returns true for an
    /// anchor.
    template <typename Visit>
    void for_each_rival(const Limb& limb, const Visit& visit) const {
        for_each_anchor(limb, [&](int anchor, int branch) {
            const std::vector<Entry>& entries = below_[anchor];
            const auto place = [](const Entry& entry) { return std::pair(entry.limb->length(), entry.limb); };
            const auto own = std::ranges::lower_bound(entries, std::pair(limb.length(), &limb), {}, place);
            const auto first = own - std::min(most_rivals, own - entries.begin());
            const auto last = own + std::min(most_rivals, entries.end() - own);
            for (auto entry = first; entry != last; ++entry) {
                if (entry->branch != branch && visit(*own, *entry, anchor)) {
                    break;
                }
            }
        });
    }

    [[nodiscard]] std::optional<LimbPair> best_mirror(const Limb& limb) const {
        std::optional<LimbPair> best;
        double best_score = 0;
        for_each_rival(limb, [&](const Entry& own, const Entry& rival, int anchor) {
            const Limb& other = *rival.limb;
            if (!is_free(other) || has_truer_mirror(limb, other) || has_truer_mirror(other, limb) ||
                (holds_a_body(own, anchor) && holds_a_body(rival, anchor))) {
                return false;
            }
            const std::optional<double> cost = mismatch(limb, other, anchor);
            if (cost && (!best || other.score - *cost > best_score)) {
                best = {{limb, other}, anchor};
                best_score = other.score - *cost;
            }
            return false;
        });
        return best;
    }

    void measure_forks() {
        fork_.assign(survey_->size(), 0);
        for (const Limb& limb : limbs_) {
            for_each_rival(limb, [&](const Entry& /*own*/, const Entry& rival, int anchor) {
                if (fork_[anchor] >= limb.length()) {
                    return true;
                }
                if (mismatch(limb, *rival.limb, anchor)) {
                    fork_[anchor] = limb.length();
                }
                return false;
            });
        }
        widest_fork_.resize(fork_.size());
        std::iota(widest_fork_.begin(), widest_fork_.end(), 0);
        for (int joint = survey_->size() - 1; joint >= 0; --joint) {
            const int parent = survey_->skeleton()[joint].parent;
            if (parent != no_joint && fork_[widest_fork_[joint]] > fork_[widest_fork_[parent]]) {
                widest_fork_[parent] = widest_fork_[joint];
            }
        }
    }

    /// Whether the branch that leads to a limb is a whole character, and not one side of one: it has long mirrored
    /// limbs of its own, well away from `anchor`.
    [[nodiscard]] bool holds_a_body(const Entry& entry, int anchor) const {
        constexpr double shortest = 0.25;
        constexpr double nearest = 0.35;
        constexpr double nearest_at_hip = 0.6;  // The panels of a skirt may fork from a thigh.
        const int fork = widest_fork_[entry.branch];
        const int hip = entry.limb->hip;
        if (fork_[fork] <= shortest * entry.limb->length() ||
            (fork != hip && survey_->skeleton().is_under(fork, hip))) {
            return false;
        }
        return survey_->between(anchor, fork, survey_->poses() / 2).norm() >
               (fork == hip ? nearest_at_hip : nearest) * fork_[fork];
    }

    /// Whether no bone of it is taken, and it is no trunk. The trunks of two characters mirror each other too, but
    /// long limbs fork from them.
    [[nodiscard]] bool is_free(const Limb& limb) const {
        constexpr double longest_fork_within = 0.4;
        constexpr double longest_fork_at_ends = 0.8;
        for (int joint = limb.ankle; joint != limb.hip; joint = (*survey_)[joint].parent) {
            if (taken_[joint] || (joint != limb.ankle && fork_[joint] > longest_fork_within * limb.length())) {
                return false;
            }
        }
        return std::max(fork_[limb.hip], fork_[limb.ankle]) <= longest_fork_at_ends * limb.length();
    }

    void take(const Limb& limb) {
        for (int joint = limb.end(); joint != limb.hip; joint = (*survey_)[joint].parent) {
            taken_[joint] = true;
        }
    }

    const Survey* survey_;
    std::vector<Limb> limbs_;
    std::vector<std::vector<Entry>> below_;  ///< By anchor, shortest limb first.
    std::vector<Mirror> truest_;             ///< By joint, of all the limbs that it is the knee or ankle of.
    std::vector<bool> taken_;                ///< By the joint at the bottom of a bone.
    std::vector<double> fork_;               ///< By joint: the length of the longest mirrored limbs that fork there.
    std::vector<int> widest_fork_;           ///< By joint: the joint at or under it with the greatest `fork_`.
};

/// Whether any joint from `joint` up to below `top` has a translation of its own.
bool slides_under(const Survey& survey, int joint, int top) {
    for (; joint != top; joint = survey.skeleton()[joint].parent) {
        if (survey[joint].slides) {
            return true;
        }
    }
    return false;
}

}  // namespace

std::vector<LimbPair> find_limb_pairs(const Survey& survey) {
    return Matcher(survey).match();
}

bool share_a_trunk(const Survey& survey, const LimbPair& first, const LimbPair& second) {
    // As shares of the limbs.
    constexpr double longest_trunk = 8;
    constexpr double thickest_trunk = 0.55;
    constexpr double thickest_if_both_slide = 0.3;
    constexpr double most_trunk_stretch = 0.5;
    constexpr double smallest_fellow = 0.3;
    const double longer = std::max(first.length(), second.length());
    const double shorter = std::max(std::min(first.length(), second.length()), smallest_fellow * longer);
    const auto trunk = [&](int pose) { return (first.centre(survey, pose) - second.centre(survey, pose)).norm(); };
    if (trunk(survey.poses() / 2) > longest_trunk * longer) {
        return false;
    }
    const int fork = survey.skeleton().common_ancestor(first.anchor, second.anchor);
    if (fork == no_joint || fork == first.anchor || fork == second.anchor) {
        return fork != no_joint;
    }
    const auto off_trunk = [&](int pose) {
        return distance_to_segment(survey.at(fork, pose), first.centre(survey, pose), second.centre(survey, pose));
    };
    const bool both_slide = slides_under(survey, first.anchor, fork) && slides_under(survey, second.anchor, fork);
    return survey.summarise(off_trunk).high < (both_slide ? thickest_if_both_slide : thickest_trunk) * shorter &&
           survey.summarise(trunk).spread() < most_trunk_stretch * longer;
}

double distance_to_segment(const Vec3& point, const Vec3& from, const Vec3& to) {
    const Vec3 along = to - from;
    const double share = ramp((point - from).dot(along), 0, along.squaredNorm());
    return (from + share * along - point).norm();
}

}  // namespace footplant::rig
