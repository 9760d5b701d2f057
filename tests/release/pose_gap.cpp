// Prints how far any joint of one clip ever is from its place in another, in the files' units.

#include <iostream>
#include <numeric>

#include "footplant/core/motion/kinematics.h"
#include "footplant/io/document.h"

namespace footplant {
namespace {

double largest_gap(const Document& first, const Document& second) {
    std::vector<int> joints(first.skeleton().size());
    std::iota(joints.begin(), joints.end(), 0);
    std::vector<WorldTransform> one;
    std::vector<WorldTransform> other;
    double gap = 0;
    for (int take = 0; take < std::ssize(first.takes()); ++take) {
        const Clip first_clip = first.evaluate({take, joints});
        const Clip second_clip = second.evaluate({take, joints});
        for (int frame = 0; frame < first_clip.frames(); ++frame) {
            forward_kinematics(first.skeleton(), first_clip, frame, joints, one);
            forward_kinematics(second.skeleton(), second_clip, frame, joints, other);
            for (const int joint : joints) {
                gap = std::max(gap, (one[joint].position - other[joint].position).norm());
            }
        }
    }
    return gap;
}

}  // namespace
}  // namespace footplant

int main(int argc, char** argv) {
    if (argc != 3) {
        return 2;
    }
    std::cout << footplant::largest_gap(*footplant::load_document(argv[1]), *footplant::load_document(argv[2])) << '\n';
}
