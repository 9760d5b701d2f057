#include "footplant/core/motion/skeleton.h"

#include "footplant/core/motion/signal.h"

namespace footplant {

double RotationLimits::x_angle_of(const Quat& rotation) const {
    const Quat turn = pre.conjugate() * rotation * post.conjugate();
    const double middle = (low.x() + high.x()) / 2;
    return nearest_angle(degrees(2 * std::atan2(turn.x(), turn.w())), std::isfinite(middle) ? middle : 0);
}

Vec3 RotationLimits::angles_of(const Quat& rotation) const {
    if (low.tail<2>().isZero(0) && high.tail<2>().isZero(0)) {
        return clamp({x_angle_of(rotation), 0, 0});
    }
    const Quat turn = pre.conjugate() * rotation * post.conjugate();
    // A rotation has two sets of angles, up to whole turns: those nearest to the bounds, and its flip.
    const Vec3 first = nearest_euler(turn, order, clamp(Vec3::Zero()));
    Vec3 second = first + Vec3::Constant(180);
    second[axes_of(order)[1]] = 180 - first[axes_of(order)[1]];
    const auto excess = [&](Vec3& angles) {
        for (int axis = 0; axis < 3; ++axis) {
            const double middle = (low[axis] + high[axis]) / 2;
            angles[axis] = nearest_angle(angles[axis], std::isfinite(middle) ? middle : clamp(first)[axis]);
        }
        return (clamp(angles) - angles).squaredNorm();
    };
    Vec3 direct = first;
    return excess(direct) <= excess(second) ? clamp(direct) : clamp(second);
}

std::optional<Vec3> Joint::hinge() const {
    if (!limits || (limits->low.array() < limits->high.array()).count() != 1) {
        return std::nullopt;
    }
    Vec3 earlier = Vec3::Zero();  // The locked angles that turn before it.
    for (const int axis : axes_of(limits->order)) {
        if (limits->low[axis] < limits->high[axis]) {
            return (from_euler(earlier, limits->order) * limits->post).conjugate() * Vec3::Unit(axis);
        }
        earlier[axis] = limits->high[axis];
    }
    return std::nullopt;
}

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
    std::vector<int> result;
    for (int joint : wanted) {
        for (; joint != no_joint && !chosen[joint]; joint = joints[joint].parent) {
            chosen[joint] = true;
            result.push_back(joint);
        }
    }
    std::ranges::sort(result);
    return result;
}

}  // namespace footplant
