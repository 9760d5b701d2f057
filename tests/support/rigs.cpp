#include "support/rigs.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <sstream>
#include <stdexcept>

#include "footplant/options.h"

namespace footplant::test {
namespace {

constexpr double cycle_seconds = 1.1;
constexpr double stance_share = 0.6;
// As shares of the height of the hips.
constexpr double stride = 1.0;
constexpr double crouch = 0.07;
constexpr double bob = 0.012;
constexpr double lift = 0.09;

struct Part {
    Vec3 position = Vec3::Zero();  ///< At rest, in the world.
    Quat frame = Quat::Identity();
    double scale = 1;  ///< In the world.
    int side = 0;      ///< 0 for left, 1 for right.
    int row = 0;
    std::set<std::string> tags;

    [[nodiscard]] bool is(const char* tag) const { return tags.contains(tag); }
    [[nodiscard]] int leg() const { return 2 * row + side; }
};

std::string side_name(std::string name, const std::string& side) {
    std::ranges::replace(name, '~', ' ');
    const std::size_t mark = name.find('%');
    return mark == std::string::npos ? name : name.replace(mark, 1, side);
}

void read_tags(std::istream& words, Part& part) {
    for (std::string tag; words >> tag && tag != ">";) {
        if (tag.starts_with("row=")) {
            part.row = std::stoi(tag.substr(tag.find('=') + 1));
        } else if (tag.starts_with("scale=")) {
            part.scale *= std::stod(tag.substr(tag.find('=') + 1));
        }
        part.tags.insert(tag);
    }
}

void add_chain(const std::string& line, const RigPlan& plan, int side, TestRig& rig, std::vector<Part>& parts) {
    const std::string& label = side == 0 ? plan.left : plan.right;
    std::istringstream words(line);
    std::string name;
    std::string arrow;
    words >> name >> arrow;
    int parent = name == "-" ? no_joint : rig.joint(side_name(name, label));
    for (Vec3 at; words >> name >> at.x() >> at.y() >> at.z();) {
        Part part = parent == no_joint ? Part{} : Part{.scale = parts[parent].scale, .row = parts[parent].row};
        part.position = side == 0 ? at : Vec3(-at.x(), at.y(), at.z());
        part.side = side;
        read_tags(words, part);
        Joint joint{.name = side_name(name, label), .parent = parent};
        joint.is_prop = part.is("prop");
        if (part.is("site")) {
            joint.is_end_site = true;
            joint.rotation_channels = 0;
            joint.can_translate = {false, false, false};
        }
        parent = rig.skeleton.size();
        rig.skeleton.joints.push_back(joint);
        parts.push_back(part);
    }
}

/// Points each joint's frame at its first child, or a knee's at its ankle. A leaf that is named as an end keeps its
/// parent's frame, and any other points ahead.
void orient(const Skeleton& skeleton, const Character& truth, Frames frames, std::vector<Part>& parts) {
    std::vector<Vec3> bones(parts.size(), Vec3::Zero());
    for (int joint = skeleton.size() - 1; joint >= 0; --joint) {
        const int parent = skeleton[joint].parent;
        if (parent != no_joint && parts[joint].position != parts[parent].position) {
            bones[parent] = parts[joint].position - parts[parent].position;
        }
    }
    for (const Leg& leg : truth.legs) {
        bones[leg.knee] = parts[leg.ankle].position - parts[leg.knee].position;
    }
    for (int joint = 0; joint < skeleton.size() && frames != Frames::world; ++joint) {
        const int parent = skeleton[joint].parent;
        if (parts[joint].is("root") || parts[joint].is("idle_root")) {
            continue;
        }
        const Vec3 axis = frames == Frames::along_y ? Vec3::UnitY() : Vec3::UnitX();
        const Vec3 bone = unit_or(bones[joint], Vec3::UnitZ());
        const Quat inherited = parent == no_joint ? Quat(Quat::Identity()) : parts[parent].frame;
        const Vec3 normal = unit_or(axis.cross(bone), Vec3::UnitZ());
        const Quat aimed(Eigen::AngleAxisd(std::acos(std::clamp(axis.dot(bone), -1.0, 1.0)), normal));
        const std::string& name = skeleton[joint].name;
        parts[joint].frame =
            name.ends_with("end") || name.ends_with("End") || name.ends_with("Nub") ? inherited : aimed;
    }
}

std::string leg_name(int leg, int legs) {
    const std::map<int, std::vector<std::string>> rows = {
        {2, {""}}, {4, {"front_", "hind_"}}, {6, {"front_", "middle_", "hind_"}}};
    return rows.at(legs)[leg / 2] + (leg % 2 == 0 ? "left" : "right");
}

Character read_truth(const std::vector<Part>& parts) {
    const std::map<std::string, int Leg::*> roles = {
        {"hip", &Leg::hip}, {"knee", &Leg::knee}, {"ankle", &Leg::ankle}, {"toe", &Leg::toe}};
    Character character;
    const auto leg_of = [&](const Part& part) -> Leg& {
        character.legs.resize(std::max<std::size_t>(character.legs.size(), part.leg() + 1));
        return character.legs[part.leg()];
    };
    for (int joint = 0; joint < std::ssize(parts); ++joint) {
        const Part& part = parts[joint];
        for (const auto& [tag, member] : roles) {
            if (part.tags.contains(tag) && !part.is("copy")) {
                leg_of(part).*member = joint;
            }
        }
        if (part.is("marker")) {
            leg_of(part).markers.push_back(joint);
        }
        if (part.is("hand")) {
            character.arms.push_back({.ankle = joint});
        }
        character.pelvis = part.is("pelvis") ? joint : character.pelvis;
        character.root = part.is("root") || part.is("idle_root") ? joint : character.root;
    }
    character.root = character.root == no_joint ? character.pelvis : character.root;
    const int legs = static_cast<int>(character.legs.size());
    for (int index = 0; index < legs; ++index) {
        Leg& leg = character.legs[index];
        leg.name = leg_name(index, legs);
        const Vec3& knee = parts[leg.knee].position;
        character.leg_length +=
            ((knee - parts[leg.hip].position).norm() + (parts[leg.ankle].position - knee).norm()) / legs;
    }
    character.scale = legs > 0 ? reference_leg_length / character.leg_length : 1;
    return character;
}

Quat pitch(double angle) {
    return Quat(Eigen::AngleAxisd(angle, Vec3::UnitX()));
}

/// The shortest turn from one direction to another that is less than a right angle away, or not much more.
Quat turn_between(const Vec3& from, const Vec3& to) {
    const Vec3 axis = from.normalized().cross(to.normalized());
    return Quat(1 + from.normalized().dot(to.normalized()), axis.x(), axis.y(), axis.z()).normalized();
}

/// One leg at one moment, before any travel. Turns are in the world, from the rest pose.
struct LegPose {
    Quat thigh;
    Quat shin;
    Quat foot;
    Quat toe;
    Vec3 ankle;
    bool planted = false;
};

/// Poses a skeleton at any moment of its walk.
class Walker {
public:
    Walker(const Skeleton& skeleton, std::vector<Part> parts, Character truth, const RigMotion& motion)
        : skeleton_(&skeleton), parts_(std::move(parts)), truth_(std::move(truth)), motion_(motion) {
        for (const Leg& leg : truth_.legs) {
            const double height = parts_[leg.hip].position.y() - parts_[leg.ankle].position.y();
            height_ = height_ == 0 ? height : std::min(height_, height);
        }
    }

    [[nodiscard]] LegPose leg_pose(int index, double cycles) const {
        constexpr double foot_pitch = radians(20);
        const Leg& leg = truth_.legs[index];
        // Diagonal legs step together.
        const double phase = std::fmod(cycles + (index % 2 == (index / 2) % 2 ? 0 : 0.5), 1.0);
        const double swing = std::max(0.0, (phase - stance_share) / (1 - stance_share));
        const double ahead = stance_share / 2 - phase + swing * swing * (3 - 2 * swing);
        const double arc = motion_.vigour * std::pow(std::sin(pi * swing), 1.5);
        LegPose pose{.foot = pitch(foot_pitch * arc), .toe = pitch(-foot_pitch / 2 * arc), .planted = swing == 0};
        pose.ankle = parts_[leg.ankle].position + height_ * Vec3(0, lift * arc, motion_.vigour * stride * ahead);

        const Vec3 thigh = parts_[leg.knee].position - parts_[leg.hip].position;
        const Vec3 shin = parts_[leg.ankle].position - parts_[leg.knee].position;
        const Vec3 reach = pose.ankle - parts_[leg.hip].position - body_offset(cycles);
        const Vec3 line = (thigh + shin).normalized();
        const Vec3 bulge = turn_between(line, reach) * unit_or(thigh - thigh.dot(line) * line, Vec3::UnitZ());
        const double along = (thigh.squaredNorm() - shin.squaredNorm() + reach.squaredNorm()) / (2 * reach.norm());
        const Vec3 knee =
            along * reach.normalized() + std::sqrt(std::max(0.0, thigh.squaredNorm() - square(along))) * bulge;
        pose.thigh = turn_between(thigh, knee);
        pose.shin = turn_between(shin, reach - knee);
        return pose;
    }

    /// The local transforms at a moment, or at rest.
    [[nodiscard]] std::vector<Transform> pose(std::optional<double> cycles) const {
        std::vector<Quat> turns(parts_.size(), Quat::Identity());
        std::vector<Vec3> positions(parts_.size());
        std::vector<Transform> locals;
        for (int joint = 0; joint < skeleton_->size(); ++joint) {
            const Part& part = parts_[joint];
            const int parent = (*skeleton_)[joint].parent;
            positions[joint] = part.position;
            if (parent != no_joint) {
                turns[joint] = turns[parent];
                positions[joint] = positions[parent] + turns[parent] * (part.position - parts_[parent].position);
            }
            if (cycles) {
                drive(joint, *cycles, turns[joint], positions[joint]);
            }
            Transform local{positions[joint], turns[joint] * part.frame, Vec3::Constant(part.scale)};
            if (parent != no_joint) {
                const Quat undo = (turns[parent] * parts_[parent].frame).conjugate();
                local = {undo * (positions[joint] - positions[parent]) / parts_[parent].scale, undo * local.rotation,
                         local.scale / parts_[parent].scale};
            }
            locals.push_back(local);
        }
        return locals;
    }

private:
    [[nodiscard]] Vec3 body_offset(double cycles) const {
        return motion_.vigour * height_ * Vec3(0, bob * std::cos(4 * pi * (cycles - stance_share / 2)) - crouch, 0);
    }

    void drive(int joint, double cycles, Quat& turn, Vec3& position) const {
        constexpr double swing = radians(25);
        constexpr double sway = radians(6);
        const Part& part = parts_[joint];
        const Vec3 travel = motion_.root_scale * motion_.vigour * stride * height_ * cycles * Vec3::UnitZ();
        const double wave = motion_.vigour * std::sin(2 * pi * cycles + pi * part.side + joint);
        if (part.is("root") || part.is("pelvis")) {
            position = part.position + travel + (part.is("pelvis") ? body_offset(cycles) : Vec3::Zero());
        } else if (part.is("swing") || part.is("sway") || part.is("hand")) {
            turn = turn * Eigen::AngleAxisd(wave * (part.is("swing") ? swing : sway), Vec3(1, 1, 0).normalized());
        } else if (part.is("twist")) {
            const Vec3 bone = part.position - parts_[(*skeleton_)[joint].parent].position;
            turn = turn * Eigen::AngleAxisd(wave * sway, unit_or(bone, Vec3::UnitY()));
        } else if (part.is("ankle") || part.is("marker")) {
            const LegPose leg = leg_pose(part.leg(), cycles);
            const bool is_free =
                part.is("marker") || !(part.is("copy") || skeleton_->is_under(joint, truth_.legs[part.leg()].knee));
            turn = part.is("site") ? turn : leg.foot;
            position = is_free ? Vec3(leg.ankle + travel) : position;
        } else if (part.is("hip") || part.is("knee") || part.is("toe")) {
            const LegPose leg = leg_pose(part.leg(), cycles);
            turn = part.is("hip") ? leg.thigh : part.is("knee") ? leg.shin : leg.toe;
        }
    }

    const Skeleton* skeleton_;
    std::vector<Part> parts_;
    Character truth_;
    RigMotion motion_;
    double height_ = 0;  ///< Of the lowest hip over its ankle.
};

}  // namespace

int TestRig::joint(std::string_view joint_name) const {
    const auto found = std::ranges::find(skeleton.joints, joint_name, &Joint::name);
    if (found == skeleton.joints.end()) {
        throw std::invalid_argument(name + " has no joint " + std::string(joint_name));
    }
    return static_cast<int>(found - skeleton.joints.begin());
}

TestRig make_rig(const RigPlan& plan, const RigMotion& motion) {
    TestRig rig{.name = plan.name};
    std::vector<Part> parts;
    std::istringstream lines(plan.chains);
    for (std::string line; std::getline(lines, line);) {
        const int sides = line.find('%') == std::string::npos ? 1 : 2;
        for (int side = 0; side < sides && line.find('>') != std::string::npos; ++side) {
            add_chain(line, plan, side, rig, parts);
        }
    }
    rig.truth.characters = {read_truth(parts)};
    orient(rig.skeleton, rig.truth.characters[0], plan.frames, parts);
    const Walker walker(rig.skeleton, parts, rig.truth.characters[0], motion);
    const std::vector<Transform> rest = walker.pose(std::nullopt);
    for (int joint = 0; joint < rig.skeleton.size(); ++joint) {
        rig.skeleton.joints[joint].rest = rest[joint];
        if (plan.frames == Frames::heap) {
            rig.skeleton.joints[joint].rest.rotation = Quat::Identity();
        }
    }
    rig.clip.tracks.resize(parts.size());
    rig.planted.resize(rig.truth.characters[0].legs.size());
    for (int frame = 0; frame < motion.frames; ++frame) {
        rig.clip.times.push_back(frame / motion.fps);
        const double cycles = rig.clip.times.back() / cycle_seconds;
        const std::vector<Transform> locals = walker.pose(cycles);
        for (std::size_t joint = 0; joint < parts.size(); ++joint) {
            Track& track = rig.clip.tracks[joint];
            track.translation.values.push_back(locals[joint].translation);
            track.rotation.values.push_back(locals[joint].rotation);
            track.scale.values = {locals[joint].scale};
        }
        for (int leg = 0; leg < std::ssize(rig.planted); ++leg) {
            rig.planted[leg].push_back(walker.leg_pose(leg, cycles).planted);
        }
    }
    return rig;
}

}  // namespace footplant::test
