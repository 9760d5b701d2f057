#include "footplant/preview/stick_figure.h"

#include "footplant/core/rig/name_hints.h"
#include "footplant/options.h"

namespace footplant::preview {
namespace {

// In metres of the reference body.
constexpr double shortest_limb = 0.3;    ///< Longer than a finger, and shorter than an arm or a tail.
constexpr double longest_detail = 0.55;  ///< Beyond the shoulders, as the fingers of a cartoon are.
constexpr double shortest_bone = 0.005;
constexpr double most_stretch = 0.05;  ///< What strays further from its parent is a control, not a bone.
constexpr int most_marks = 64;

class Sketch {
public:
    Sketch(const BodyModel& model, const Clip& sample)
        : skeleton_(model.skeleton()), character_(model.character()), nodes_(skeleton_.joints.size()) {
        measure_bones(model, sample);
        for (const Leg& leg : character_.legs) {
            for (const int joint : skeleton_.with_ancestors({leg.hip})) {
                nodes_[joint].bears_leg = true;
            }
        }
        for (int joint = skeleton_.size() - 1; joint >= 0; --joint) {
            if (is_part_of_body(joint)) {
                join_parent(joint);
            }
        }
    }

    [[nodiscard]] StickFigure draw(double limb) const {
        StickFigure figure;
        figure.feet.resize(character_.legs.size());
        branch(top(limb), -1, {limb, limb}, figure);
        for (const BodyPart part : parts_of(count(character_.arms), count(character_.legs))) {
            const Leg& own = (part.is_of_arm() ? character_.arms : character_.legs)[part.limb];
            const std::array marks = {mark_of(own.hip, figure), mark_of(own.knee, figure), mark_of(own.ankle, figure)};
            figure.supports.push_back({part.kind == Part::seat ? 0 : marks[part.kind == Part::hand ? 2 : 1], marks});
        }
        return figure;
    }

private:
    /// How far a branch must reach to be drawn in full.
    struct Least {
        double alone = 0;
        double at_fork = 0;
    };

    struct Node {
        Vec3 position = Vec3::Zero();
        double length = 0;   ///< From its parent.
        double stretch = 0;  ///< By how much that varies.
        double reach = 0;    ///< From its parent to the furthest joint that hangs from it.
        bool bears_leg = false;
        std::vector<int> children;  ///< Those that are part of the body.
    };

    void measure_bones(const BodyModel& model, const Clip& sample) {
        const std::vector<int> joints = skeleton_.all_joints();
        const double scale = reference_leg_length / (character_.leg_length * character_.scale);
        std::vector<WorldTransform> pose;
        for (int frame = 0; frame < sample.frames(); ++frame) {
            forward_kinematics(skeleton_, sample, frame, joints, pose, model.world());
            for (const int joint : joints) {
                Node& node = nodes_[joint];
                const int parent = skeleton_[joint].parent;
                node.position = scale * pose[joint].position;
                const double length = parent == no_joint ? 0 : (node.position - nodes_[parent].position).norm();
                node.length = frame == 0 ? length : node.length;
                node.stretch = std::max(node.stretch, std::abs(length - node.length));
            }
        }
    }

    [[nodiscard]] bool is_named(int joint, rig::Word word) const {
        return rig::NameHints(skeleton_[joint].name).has(word);
    }

    /// Its children have been judged already.
    [[nodiscard]] bool is_part_of_body(int joint) const {
        const Node& node = nodes_[joint];
        const int parent = skeleton_[joint].parent;
        if (node.bears_leg || parent == no_joint) {
            return node.bears_leg;
        }
        const auto is_detached_foot = [&](const Leg& leg) { return leg.ankle == joint && parent != leg.knee; };
        // A robot may be built of meshes alone.
        const bool is_prop = skeleton_[joint].is_prop && !skeleton_[character_.legs.front().knee].is_prop;
        const bool only_ends = skeleton_[joint].is_end_site || is_named(joint, rig::Word::end);
        const bool is_helper = node.children.empty() && (is_named(joint, rig::Word::helper) ||
                                                         (only_ends && is_named(parent, rig::Word::helper)));
        const auto is_long = [&](int child) { return is_limb(child, shortest_limb); };
        const bool is_loose = node.stretch > most_stretch && std::ranges::none_of(node.children, is_long);
        // One bone that is as long as a limb is a marker on the floor, a pole or a weapon.
        const bool is_stray = node.children.empty() && node.length > 2 * shortest_limb && nodes_[parent].bears_leg;
        return !is_prop && !is_helper && !is_loose && !is_stray &&
               std::ranges::none_of(character_.legs, is_detached_foot);
    }

    void join_parent(int joint) {
        const int parent = skeleton_[joint].parent;
        if (parent == no_joint) {
            return;
        }
        nodes_[parent].children.push_back(joint);
        for (int link = joint; skeleton_[link].parent != no_joint; link = skeleton_[link].parent) {
            const double distance = (nodes_[joint].position - nodes_[skeleton_[link].parent].position).norm();
            nodes_[link].reach = std::max(nodes_[link].reach, distance);
        }
    }

    [[nodiscard]] bool is_limb(int joint, double limb) const {
        return nodes_[joint].bears_leg || nodes_[joint].reach > limb;
    }

    /// Where the legs and the trunk meet.
    [[nodiscard]] int top(double limb) const {
        int hips = character_.legs.front().hip;
        for (const Leg& leg : character_.legs) {
            hips = skeleton_.common_ancestor(hips, leg.hip);
        }
        hips = hips == no_joint ? character_.pelvis : hips;
        const auto is_trunk = [&](int child) { return !nodes_[child].bears_leg && is_limb(child, limb); };
        for (int joint = hips; joint != no_joint && character_.legs.size() <= 2; joint = skeleton_[joint].parent) {
            if (std::ranges::any_of(nodes_[joint].children, is_trunk)) {
                return joint;
            }
        }
        return hips;
    }

    /// The one of `children` that best goes on from the bone that ends at `end`, or `no_joint` if they all turn back.
    [[nodiscard]] int onward(const std::vector<int>& children, int end, const StickFigure& figure) const {
        const Mark& mark = figure.marks[end];
        const Vec3& position = nodes_[mark.joint].position;
        const Vec3 bone =
            mark.from < 0 ? Vec3::UnitY().eval() : Vec3(position - nodes_[figure.marks[mark.from].joint].position);
        int best = no_joint;
        double furthest = 0;
        for (const int child : children) {
            const Vec3 along = unit_or(bone, Vec3::UnitY());
            const double alignment = unit_or(nodes_[child].position - position, along).dot(along);
            const double gain = nodes_[child].reach * (children.size() == 1 ? 1 : alignment);
            best = gain > furthest ? child : best;
            furthest = std::max(gain, furthest);
        }
        return best;
    }

    static int add(const Mark& mark, StickFigure& figure) {
        figure.marks.push_back(mark);
        return count(figure.marks) - 1;
    }

    /// The mark at `joint`. If there is none, it adds one that hangs from the nearest above.
    int mark_of(int joint, StickFigure& figure) const {
        for (int above = joint; above != no_joint; above = skeleton_[above].parent) {
            if (const auto mark = std::ranges::find(figure.marks, above, &Mark::joint); mark != figure.marks.end()) {
                const int index = static_cast<int>(mark - figure.marks.begin());
                return (nodes_[above].position - nodes_[joint].position).norm() > shortest_bone
                           ? add({joint, index}, figure)
                           : index;
            }
        }
        return add({joint, 0}, figure);
    }

    void add_leg(int index, int hip, StickFigure& figure) const {
        const Leg& leg = character_.legs[index];
        FootMarks& foot = figure.feet[index];
        foot.heel = add({leg.ankle, add({leg.knee, hip, index}, figure), index}, figure);
        if (leg.toe == no_joint) {
            foot.toe = add({leg.ankle, foot.heel, index, leg.virtual_toe}, figure);
            return;
        }
        foot.toe = add({leg.toe, foot.heel, index}, figure);
        if (const int tip = onward(nodes_[leg.toe].children, foot.toe, figure); tip != no_joint) {
            add({tip, foot.toe, index}, figure);
        }
    }

    void branch(int joint, int from, Least least, StickFigure& figure) const {
        const Node& node = nodes_[joint];
        const bool shows =
            from < 0 || (node.position - nodes_[figure.marks[from].joint].position).norm() > shortest_bone;
        const int here = shows ? add({joint, from}, figure) : from;
        bool is_hip = false;
        for (int leg = 0; leg < count(character_.legs); ++leg) {
            if (character_.legs[leg].hip == joint) {
                add_leg(leg, here, figure);
                is_hip = true;
            }
        }
        const double limb = node.children.size() > 1 ? least.at_fork : least.alone;
        std::vector<int> limbs;
        std::vector<int> twigs;
        for (const int child : node.children) {
            ((is_hip ? nodes_[child].bears_leg : is_limb(child, limb)) ? limbs : twigs).push_back(child);
        }
        if (limbs.size() > 1 && !node.bears_leg) {
            least.at_fork = std::max(least.at_fork, longest_detail);
        }
        for (const int child : limbs) {
            branch(child, here, least, figure);
        }
        // A twig goes on where a limb ends, and between two arms, where it is the neck.
        const int twig = node.bears_leg || limbs.size() == 1 ? no_joint : onward(twigs, here, figure);
        if (twig != no_joint && limbs.empty() && (twigs.size() > 2 || is_named(twig, rig::Word::appendage))) {
            add({twig, here}, figure);
        } else if (twig != no_joint) {
            branch(twig, here, least, figure);
        }
    }

    const Skeleton& skeleton_;
    const Character& character_;
    std::vector<Node> nodes_;
};

}  // namespace

StickFigure stick_figure(const BodyModel& model, const Clip& sample) {
    constexpr double longest_limb = 100;
    constexpr double growth = 1.25;
    const Sketch sketch(model, sample);
    double limb = shortest_limb;
    StickFigure drawn = sketch.draw(limb);
    while (count(drawn.marks) > most_marks && limb < longest_limb) {
        limb *= growth;
        drawn = sketch.draw(limb);
    }
    return drawn;
}

}  // namespace footplant::preview
