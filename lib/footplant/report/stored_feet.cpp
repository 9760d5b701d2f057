#include "footplant/report/stored_feet.h"

#include <algorithm>

#include "footplant/io/encoding.h"

namespace footplant {

std::vector<std::string> joint_names(const FootResult& foot) {
    std::vector<std::string> names = {as_utf8(foot.hip.name), as_utf8(foot.knee.name), as_utf8(foot.ankle.name)};
    if (foot.toe_joint) {
        names.push_back(as_utf8(foot.toe_joint->name));
    }
    return names;
}

std::optional<std::size_t> foot_with_joints(const std::vector<std::string>& joints,
                                            const std::vector<FootResult>& feet) {
    std::optional<std::size_t> best;
    std::ptrdiff_t most = 1;
    for (std::size_t foot = 0; foot < feet.size(); ++foot) {
        const std::ptrdiff_t shared = std::ranges::count_if(joint_names(feet[foot]), [&](const std::string& name) {
            return std::ranges::find(joints, name) != joints.end();
        });
        if (shared >= most) {
            best = shared > most ? std::optional(foot) : std::nullopt;
            most = shared;
        }
    }
    return best;
}

}  // namespace footplant
