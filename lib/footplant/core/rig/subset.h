#pragma once

#include "footplant/core/motion/clip.h"
#include "footplant/core/rig/rig.h"

namespace footplant {

/// One character on a skeleton of only the joints that matter to it, so that its cost does not grow with the file's.
class Subset {
public:
    /// It has the joints that `character` names, `more`, and their ancestors. A robot keeps all, for their weight.
    Subset(const Skeleton& whole, Character character, std::vector<int> more = {});

    [[nodiscard]] const Skeleton& skeleton() const { return skeleton_; }
    [[nodiscard]] const Character& character() const { return character_; }

    /// The index in the whole skeleton.
    [[nodiscard]] int in_whole(int joint) const { return joints_[joint]; }
    /// Adds those of `joints` to `list`.
    void list_in_whole(const std::vector<int>& joints, std::vector<int>& list) const;

    /// Its tracks of a clip of the whole. The second form takes them out of that.
    [[nodiscard]] Clip part_of(const Clip& whole) const;
    [[nodiscard]] Clip part_of(Clip&& whole) const;

private:
    [[nodiscard]] int own(int joint) const;

    std::vector<int> joints_;
    Skeleton skeleton_;
    Character character_;
};

}  // namespace footplant
