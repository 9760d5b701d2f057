#include "footplant/core/motion/skeleton.h"

#include "footplant/core/motion/signal.h"

namespace footplant {

std::vector<int> Skeleton::all_joints() const {
    return tabulate<int>(size(), std::identity());
}

bool Skeleton::is_under(int joint, int ancestor) const {
    while (joint > ancestor) {
        joint = joints[joint].parent;
    }
    return joint == ancestor && joint != no_joint;
}

int Skeleton::common_ancestor(int first, int second) const {
    while (first != second) {
        int& deeper = first > second ? first : second;
        deeper = joints[deeper].parent;
    }
    return first;
}

std::vector<int> Skeleton::with_ancestors(const std::vector<int>& wanted) const {
    std::vector<bool> chosen(joints.size());
    for (int joint : wanted) {
        for (; joint != no_joint && !chosen[joint]; joint = joints[joint].parent) {
            chosen[joint] = true;
        }
    }
    std::vector<int> result = all_joints();
    std::erase_if(result, [&](int joint) { return !chosen[joint]; });
    return result;
}

}  // namespace footplant
