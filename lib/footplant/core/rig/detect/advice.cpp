#include "footplant/core/rig/detect/stages.h"

namespace footplant::rig {
namespace {

bool can_be_named(const SkeletonStats& stats, int joint) {
    const Joint& named = stats.skeleton()[joint];
    return !named.is_end_site && !named.name.empty() && named.name.find(',') == std::string::npos;
}

std::string shell_word(const std::string& word) {
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.,:=";
    if (word.find_first_not_of(plain) == std::string::npos) {
        return word;
    }
    // Double quotes are the only ones that the shells of Windows and of POSIX share.
    if (word.find_first_of("\"$`!\\") == std::string::npos) {
        return '"' + word + '"';
    }
    std::string quoted = "'";
    for (const char letter : word) {
        quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    }
    return quoted + '\'';
}

std::string flag_of(const SkeletonStats& stats, const std::string& side, const Limb& limb) {
    std::string word = side + '=';
    for (const int joint : {limb.hip, limb.knee, limb.ankle, limb.foot.toe}) {
        if (joint != no_joint && can_be_named(stats, joint)) {
            word += (joint == limb.hip ? "" : ",") + stats.skeleton()[joint].name;
        }
    }
    return " --leg " + shell_word(word);
}

}  // namespace

std::string advice_on_legs(const SkeletonStats& stats, const std::vector<LimbPair>& pairs) {
    const Axis up = stats.skeleton().declared_up.value_or(Axis::plus_y);
    // Limbs with a mirror go first, and of those the ones that reach lowest. The others are best first already.
    std::vector<Limb> limbs;
    std::vector<LimbPair> lowest_first = pairs;
    std::ranges::stable_sort(lowest_first, {}, [&](const LimbPair& pair) {
        return stats.mean([&](int pose) { return stats.at(pair.limbs[0].end(), pose).dot(direction_of(up)); });
    });
    for (const LimbPair& pair : lowest_first) {
        limbs.insert(limbs.end(), pair.limbs.begin(), pair.limbs.end());
    }
    std::ranges::copy(find_limbs(stats), std::back_inserter(limbs));
    const Skeleton& skeleton = stats.skeleton();
    std::erase_if(limbs, [&](const Limb& limb) {
        return skeleton[limb.hip].parent == no_joint || !can_be_named(stats, limb.hip) ||
               !can_be_named(stats, limb.knee) || !can_be_named(stats, limb.ankle);
    });
    if (limbs.empty()) {
        return "name them with --leg left=HIP,KNEE,ANKLE,TOE";
    }
    const Limb& first = limbs.front();
    const auto second = std::ranges::find_if(limbs, [&](const Limb& limb) {
        const int fork = skeleton.common_ancestor(first.hip, limb.hip);
        return fork != no_joint && fork != first.hip && fork != limb.hip;
    });
    std::string advice = "if the likeliest limbs are legs, give";
    if (second == limbs.end()) {
        return advice + flag_of(stats, "left", first);
    }
    const std::vector<Limb> legs =
        name_legs(stats, {{{first, *second}, skeleton.common_ancestor(first.hip, second->hip)}}, up);
    return advice + flag_of(stats, "left", legs[0]) + flag_of(stats, "right", legs[1]);
}

}  // namespace footplant::rig
