#include "footplant/io/arrays/joint_orders.h"

#include <charconv>

#include "footplant/io/limits.h"

namespace footplant::arrays {
namespace {

/// Adds a chain of joints, numbered from `first`, that hangs from `parent`.
void add_chain(JointOrder& order, int parent, int first, int joints) {
    order.parents.resize(std::max(count(order.parents), first + joints), nearest_joint);
    for (int joint = first; joint < first + joints; ++joint) {
        order.parents[joint] = joint == first ? parent : joint - 1;
    }
}

/// `chains` are each a parent, a first joint and a number of joints.
JointOrder order_of(const char* name, double usual_fps, std::vector<std::vector<int>> legs,
                    std::initializer_list<std::array<int, 3>> chains) {
    JointOrder order{.name = name, .legs = std::move(legs), .usual_fps = usual_fps};
    for (const auto& [parent, first, joints] : chains) {
        add_chain(order, parent, first, joints);
    }
    return order;
}

const std::vector<JointOrder>& other_orders() {
    static const std::vector<JointOrder> orders = {
        order_of("SOMA", 30, {{22, 23, 24, 25}, {26, 27, 28, 29}},
                 {{-1, 0, 8}, {3, 10, 5}, {3, 16, 5}, {0, 22, 4}, {0, 26, 4}}),
        order_of("SOMA", 30, {{67, 68, 69, 70}, {72, 73, 74, 75}},
                 {{-1, 0, 8}, {3, 11, 4}, {3, 39, 4}, {0, 67, 5}, {0, 72, 5}}),
        order_of("G1", 30, {{1, 4, 6, 7}, {8, 11, 13, 14}}, {{-1, 0, 8}, {0, 8, 7}, {0, 15, 11}, {17, 26, 8}}),
        order_of("KIT-ML", 12.5, {{16, 17, 18, 19}, {11, 12, 13, 14}},
                 {{-1, 0, 5}, {3, 5, 3}, {3, 8, 3}, {0, 11, 5}, {0, 16, 5}}),
        order_of("Human3.6M", 50, {{4, 5, 6}, {1, 2, 3}}, {{-1, 0, 4}, {0, 4, 3}, {0, 7, 4}, {8, 11, 3}, {8, 14, 3}}),
    };
    return orders;
}

/// The world landmarks of MediaPipe Pose. Those of the face and the fingers hang from the nearest joint.
JointOrder mediapipe_order() {
    constexpr int pelvis = mediapipe_landmarks;
    JointOrder order =
        order_of("MediaPipe", 30, {{23, 25, 27, 31}, {24, 26, 28, 32}}, {{-1, pelvis, 1}, {pelvis, 0, 1}});
    for (const int side : {0, 1}) {
        for (const auto& [joint, parent] : {std::pair{13, 11}, {15, 13}, {25, 23}, {27, 25}, {29, 27}, {31, 27}}) {
            order.parents[joint + side] = parent + side;
        }
        order.parents[11 + side] = order.parents[23 + side] = pelvis;
    }
    order.names = tabulate<std::string>(pelvis, [](int joint) { return std::to_string(joint); });
    order.names.emplace_back("pelvis");
    order.has_pelvis = false;
    order.usual_up = Axis::minus_y;
    return order;
}

std::optional<int> number_in(const std::string& word) {
    int number = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    return error == std::errc() && end == word.data() + word.size() ? std::optional(number) : std::nullopt;
}

Signal distances(const Path& one, const Path& other) {
    return tabulate<double>(count(one), [&](int frame) { return (one[frame] - other[frame]).norm(); });
}

std::vector<Path> paths_of_body(const JointOrder& order, const std::vector<Path>& paths, int body) {
    return slice(paths, {body * count(order.parents), (body + 1) * count(order.parents)});
}

bool are_near(double one, double other, double ratio) {
    return one < ratio * other && other < ratio * one;
}

/// Thigh plus shin of one body. Zero unless it has human legs where `order` has them.
double human_leg_length(const JointOrder& order, const std::vector<Path>& paths) {
    // Generated bones vary in length by up to a fifth.
    constexpr double most_stretch = 0.25;
    constexpr double longest_foot = 0.7;  // Of the shin.
    constexpr double largest_figure = 5;  // In legs.
    const auto length_of = [&](int top, int bottom) {
        const Signal lengths = distances(paths[top], paths[bottom]);
        const double median = quantile(lengths, 0.5);
        return quantile(lengths, 0.8) - quantile(lengths, 0.2) < most_stretch * median ? median : 0;
    };
    Signal legs;
    for (const std::vector<int>& leg : order.legs) {
        const double thigh = length_of(leg[0], leg[1]);
        const double shin = length_of(leg[1], leg[2]);
        if (!are_near(thigh, shin, 2) ||
            quantile(distances(paths[leg[2]], paths[leg.back()]), 0.5) > longest_foot * shin ||
            quantile(distances(order.has_pelvis ? paths.front() : paths.back(), paths[leg[0]]), 0.5) > thigh) {
            return 0;
        }
        legs.push_back(thigh + shin);
    }
    Eigen::AlignedBox3d figure;
    for (int joint = 0; joint < count(paths); ++joint) {
        if (order.parents[joint] != nearest_joint) {
            figure.extend(paths[joint].front());
        }
    }
    const bool is_human = are_near(legs.front(), legs.back(), 1 + most_stretch) &&
                          figure.diagonal().norm() < largest_figure * legs.front();
    return is_human ? legs.front() : 0;
}

/// By joint, how far another may be and still hang from it. A thigh or a shin carries nothing but its leg, however near
/// a hand may rest.
Signal reaches_of(const JointOrder& order, const std::vector<Path>& paths) {
    constexpr double foot_size = 0.6;  // Of the shin.
    // A description may leave out a whole neck or tail. On a known body, all that is left out is within a leg's length.
    const double whole = order.is_known ? human_leg_length(order, paths) : std::numeric_limits<double>::infinity();
    Signal reach =
        tabulate<double>(count(paths), [&](int joint) { return order.parents[joint] == nearest_joint ? 0 : whole; });
    for (const std::vector<int>& leg : order.legs) {
        for (int joint = leg.back(); order.parents[joint] >= 0; joint = order.parents[joint]) {
            reach[joint] = 0;
        }
        reach[leg[2]] = reach[leg.back()] = foot_size * quantile(distances(paths[leg[1]], paths[leg[2]]), 0.5);
    }
    return reach;
}

/// The parents of one body. `nearest_joint` remains only for a joint that is out of its reach, or keeps nearer to
/// one that is: a part of a prop, or of someone else.
std::vector<int> parents_by_nearness(const JointOrder& order, const std::vector<Path>& paths) {
    const auto furthest = [&](int one, int other) { return std::ranges::max(distances(paths[one], paths[other])); };
    const Signal reach = reaches_of(order, paths);
    std::vector<int> parents = order.parents;
    Signal gaps(paths.size());  // From the parents that were found here.
    std::vector<int> loose;
    for (int joint = 0; joint < count(paths); ++joint) {
        if (order.parents[joint] != nearest_joint) {
            continue;
        }
        gaps[joint] = std::numeric_limits<double>::infinity();
        for (int other = 0; other < count(paths); ++other) {
            if (reach[other] <= 0) {
                continue;
            }
            if (const double gap = furthest(joint, other); gap < std::min(gaps[joint], reach[other])) {
                gaps[joint] = gap;
                parents[joint] = other;
            }
        }
        if (parents[joint] == nearest_joint) {
            loose.push_back(joint);
        }
    }
    for (std::size_t known = 0; known < loose.size(); ++known) {
        for (int joint = 0; joint < count(paths); ++joint) {
            if (parents[joint] != nearest_joint && furthest(joint, loose[known]) < gaps[joint]) {
                parents[joint] = nearest_joint;
                loose.push_back(joint);
            }
        }
    }
    return parents;
}

/// The joints in an order in which each follows its parent.
std::vector<int> parents_first(const std::vector<int>& parents, const std::string& place) {
    std::vector<int> joints;
    std::vector<bool> is_placed(parents.size());
    for (int depth = 0; count(joints) < count(parents); ++depth) {
        if (depth > limits::depth) {
            throw Error(place + ": the parents of its joints make a loop; a root has the parent -1");
        }
        for (int joint = 0; joint < count(parents); ++joint) {
            if (!is_placed[joint] && (parents[joint] < 0 || is_placed[parents[joint]])) {
                is_placed[joint] = true;
                joints.push_back(joint);
            }
        }
    }
    return joints;
}

std::string name_in(const JointOrder& order, int joint) {
    return joint < count(order.names) ? order.names[joint] : std::to_string(joint);
}

/// Only the joints down to the first fork carry the body, so nothing else is ever shifted on its own.
void allow_root_translation(Skeleton& skeleton) {
    std::vector<int> children(skeleton.size());
    for (const Joint& joint : skeleton.joints) {
        if (joint.parent != no_joint) {
            ++children[joint.parent];
        }
    }
    for (Joint& joint : skeleton.joints) {
        joint.can_translate.fill(joint.parent == no_joint ||
                                 (children[joint.parent] == 1 && skeleton[joint.parent].can_translate[0]));
    }
}

}  // namespace

JointOrder smpl_order() {
    return {"SMPL",
            {smpl_parents.begin(), smpl_parents.end()},
            {"pelvis",     "left_hip",    "right_hip",    "spine1",     "left_knee",     "right_knee",
             "spine2",     "left_ankle",  "right_ankle",  "spine3",     "left_foot",     "right_foot",
             "neck",       "left_collar", "right_collar", "head",       "left_shoulder", "right_shoulder",
             "left_elbow", "right_elbow", "left_wrist",   "right_wrist"},
            {{1, 4, 7, 10}, {2, 5, 8, 11}}};
}

std::vector<JointOrder> known_orders(int all_joints) {
    constexpr int most_with_landmarks = 144;  // SMPL-X, with those of its face.
    constexpr int most_bodies = 16;
    constexpr double humanml_fps = 20;
    std::vector<JointOrder> orders(all_joints == mediapipe_landmarks ? 1 : 0, mediapipe_order());
    for (int bodies = most_bodies; bodies > 0; --bodies) {
        const int joints = all_joints % bodies == 0 ? all_joints / bodies : 0;
        std::ranges::copy_if(other_orders(), std::back_inserter(orders),
                             [&](const JointOrder& order) { return count(order.parents) == joints; });
        if (JointOrder smpl = smpl_order(); joints >= count(smpl.parents) && joints <= most_with_landmarks) {
            smpl.usual_fps = joints == count(smpl.parents) ? humanml_fps : smpl.usual_fps;
            smpl.parents.resize(joints, nearest_joint);
            orders.push_back(std::move(smpl));
        }
    }
    return orders;
}

bool describes_skeleton(const ArrayOptions& options) {
    return !options.parents.empty() || (!options.legs.empty() && number_in(options.legs.front().joints.at(0)));
}

JointOrder described_order(const ArrayOptions& options, int joints, const std::string& place) {
    if (joints > limits::joints) {
        throw Error(place + ": it has over " + std::to_string(limits::joints) + " joints; is --layout right?");
    }
    JointOrder order{.name = "given", .parents = options.parents, .is_known = false};
    if (!order.parents.empty()) {
        for (int joint = 0; joint < count(order.parents); ++joint) {
            int& parent = order.parents[joint];
            parent = parent < 0 || parent == joint ? no_joint : parent;
        }
        if (count(order.parents) != joints || std::ranges::max(order.parents) >= joints) {
            throw Error(place + ": it has " + std::to_string(joints) +
                        " joints, so --parents needs as many numbers, each below that; a root has -1");
        }
        return order;
    }
    order.parents.assign(joints, nearest_joint);
    order.parents.front() = no_joint;
    for (const LegOverride& leg : options.legs) {
        std::vector<int>& chain = order.legs.emplace_back();
        for (const std::string& word : leg.joints) {
            const int joint = number_in(word).value_or(0);
            if (joint <= 0 || joint >= joints || order.parents[joint] != nearest_joint || leg.joints.size() < 3) {
                throw Error(place + ": --leg " + leg.name + " needs joints of its own from 1 to " +
                            std::to_string(joints - 1) + "; if joint 0 is not the pelvis, give --parents too");
            }
            order.parents[joint] = chain.empty() ? 0 : chain.back();
            chain.push_back(joint);
        }
    }
    return order;
}

bool has_legs_of(const JointOrder& order, const std::vector<Path>& paths) {
    // A child may stand beside an adult, but the landmarks of a face or a hand are no second body.
    constexpr double most_size_ratio = 3;
    const double first = human_leg_length(order, paths_of_body(order, paths, 0));
    for (int body = 1; body < count(paths) / count(order.parents) && first > 0; ++body) {
        if (!are_near(first, human_leg_length(order, paths_of_body(order, paths, body)), most_size_ratio)) {
            return false;
        }
    }
    return first > 0;
}

SortedSkeleton skeleton_of(const JointOrder& order, const std::vector<Path>& paths, const std::string& place) {
    const int size = count(order.parents);
    const int bodies = std::max(count(paths) / std::max(size, 1), 1);
    // A namespace names a character.
    const auto name_of_joint = [&](int body, int joint) {
        return (bodies > 1 ? "body_" + std::to_string(body + 1) + ':' : "") + name_in(order, joint);
    };
    SortedSkeleton sorted;
    std::vector<int> parents;
    for (int body = 0; body < bodies; ++body) {
        const std::vector<int> own =
            paths.empty() ? order.parents : parents_by_nearness(order, paths_of_body(order, paths, body));
        for (int joint = 0; joint < size; ++joint) {
            if (own[joint] == nearest_joint) {
                sorted.loose.push_back(count(parents));
            }
            parents.push_back(own[joint] < 0 ? no_joint : body * size + own[joint]);
        }
        for (int leg = 0; leg < count(order.legs); ++leg) {
            sorted.skeleton.declared_legs.push_back(
                {leg == 0 ? "left" : "right", tabulate<std::string>(count(order.legs[leg]), [&](int i) {
                     return name_of_joint(body, order.legs[leg][i]);
                 })});
        }
    }
    sorted.columns = parents_first(parents, place);
    std::vector<int> joint_of(parents.size());
    for (const int column : sorted.columns) {
        const int parent = parents[column];
        joint_of[column] = sorted.skeleton.size();
        sorted.skeleton.joints.push_back(
            {name_of_joint(column / size, column % size), parent < 0 ? no_joint : joint_of[parent]});
    }
    allow_root_translation(sorted.skeleton);
    return sorted;
}

}  // namespace footplant::arrays
