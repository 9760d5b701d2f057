#include "support/gait.h"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <sstream>

#include "footplant/core/motion/euler.h"
#include "footplant/core/motion/kinematics.h"
#include "support/documents.h"

namespace footplant::test {
namespace {

constexpr double thigh_length = 0.43;
constexpr double shin_length = 0.42;
constexpr double arm_bone = 0.28;
constexpr std::array<const char*, 2> sides = {"Left", "Right"};

Vec3 hip_offset(int foot) {
    return {foot == 0 ? 0.09 : -0.09, -0.05, 0};
}

Skeleton make_skeleton() {
    Skeleton skeleton;
    const auto chain = [&](int parent, const std::string& prefix,
                           const std::vector<std::pair<std::string, Vec3>>& joints) {
        for (const auto& [name, offset] : joints) {
            skeleton.joints.push_back(
                {.name = prefix + name, .parent = parent, .rest = {offset}, .is_end_site = name == "End"});
            parent = skeleton.size() - 1;
        }
    };
    chain(no_joint, "", {{"Hips", {0, 0, 0}}});
    for (int foot = 0; foot < 2; ++foot) {
        chain(0, sides[foot],
              {{"UpLeg", hip_offset(foot)},
               {"Leg", {0, -thigh_length, 0}},
               {"Foot", {0, -shin_length, 0}},
               {"ToeBase", {0, -0.06, 0.14}},
               {"End", {0, 0, 0.06}}});
    }
    const int chest = skeleton.size() + 1;
    chain(0, "",
          {{"Spine", {0, 0.12, 0}},
           {"Chest", {0, 0.2, 0}},
           {"Neck", {0, 0.2, 0}},
           {"Head", {0, 0.09, 0.01}},
           {"End", {0, 0.17, 0}}});
    for (int side = 0; side < 2; ++side) {
        chain(chest, sides[side],
              {{"Arm", {side == 0 ? 0.19 : -0.19, 0.15, 0}},
               {"ForeArm", {0, -arm_bone, 0}},
               {"Hand", {0, -arm_bone, 0}},
               {"End", {0, -0.1, 0}}});
    }
    return skeleton;
}

/// The world rotations of two bones that hang down at rest, reach over `span`, and bend toward `pole`.
std::array<Quat, 2> reach(const Vec3& span, double upper, double lower, const Vec3& pole, bool forward) {
    const double length = std::min(span.norm(), upper + lower);
    const Vec3 down = span.normalized();
    const Vec3 side = pole.cross(down).normalized() * (forward ? 1 : -1);
    const auto angle = [&](double own, double other) {
        return std::acos(std::clamp((square(own) + square(length) - square(other)) / (2 * own * length), -1.0, 1.0)) *
               (forward ? 1 : -1);
    };
    Mat3 basis;
    basis << side, -down, down.cross(side);
    return {Quat(basis) * Eigen::AngleAxisd(-angle(upper, lower), Vec3::UnitX()),
            Quat(basis) * Eigen::AngleAxisd(angle(lower, upper), Vec3::UnitX())};
}

Vec3 pelvis_at(const Choreography& choreography, double time, double rise) {
    return choreography.pelvis(time) + Vec3(0, rise + (choreography.leap ? choreography.leap(time) : 0), 0);
}

/// The same at every frame rate.
double rise_for_reach(const Choreography& choreography) {
    constexpr double rate = 240;
    double rise = 1;
    for (int i = 0; choreography.reach && i <= choreography.seconds * rate; ++i) {
        for (int foot = 0; foot < 2; ++foot) {
            const Vec3 span =
                pelvis_at(choreography, i / rate, 0) + hip_offset(foot) - choreography.foot_at(foot, i / rate).ankle();
            const double room =
                square(*choreography.reach * (thigh_length + shin_length)) - square(span.x()) - square(span.z());
            rise = std::min(rise, std::sqrt(std::max(room, 0.0)) - span.y());
        }
    }
    return choreography.reach ? rise : 0;
}

void pose(Gait& gait, const Choreography& choreography, int frame, double rise) {
    const double time = frame / gait.fps;
    const Vec3 pelvis = pelvis_at(choreography, time, rise);
    gait.clip.tracks[0].translation.values[frame] = pelvis;
    const auto set = [&](const std::string& first, const std::vector<Quat>& world) {
        int joint = joint_named(gait.skeleton, first);
        Quat parent = Quat::Identity();
        for (const Quat& rotation : world) {
            gait.clip.tracks[joint++].rotation.values[frame] = parent.conjugate() * rotation;
            parent = rotation;
        }
    };
    for (int foot = 0; foot < 2; ++foot) {
        const FootState state = choreography.foot_at(foot, time);
        const Vec3 span = state.ankle() - pelvis - hip_offset(foot);
        const Quat heading(Eigen::AngleAxisd(state.yaw, Vec3::UnitY()));
        const auto [upper, lower] = reach(span, thigh_length, shin_length, heading * Vec3(0, 0.5, 1), true);
        set(sides[foot] + std::string("UpLeg"),
            {upper, lower, state.rotation(), state.pitch > 0 ? heading : state.rotation()});

        const Vec3 shoulder = pelvis + Vec3(foot == 0 ? 0.19 : -0.19, 0.47, 0);
        const bool placed = foot == 0 && choreography.left_hand;
        const Vec3 wrist =
            placed ? Vec3(choreography.left_hand(time) - shoulder) : Vec3(0, -0.5, 0.05 - 0.35 * span.z());
        const auto [arm, forearm] = reach(wrist, arm_bone, arm_bone, Vec3(0, -0.5, -1), false);
        set(sides[foot] + std::string("Arm"), {arm, forearm});
    }
}

void add_frames(std::vector<FrameRange>& ranges, double start, double end, const Gait& gait) {
    constexpr double rounding = 1e-6;
    const FrameRange frames{static_cast<int>(std::ceil(std::max(start * gait.fps - rounding, 0.0))),
                            std::min(static_cast<int>(std::floor(end * gait.fps + rounding)) + 1, gait.frames())};
    if (frames.size() > 0) {
        ranges.push_back(frames);
    }
}

Gait with_new_root(Gait gait, FileForm::Travel travel) {
    for (Joint& joint : gait.skeleton.joints) {
        ++joint.parent;
    }
    gait.skeleton.joints.insert(gait.skeleton.joints.begin(), Joint{.name = "Root"});
    gait.clip.tracks.insert(gait.clip.tracks.begin(), gait.clip.tracks.front());
    for (int frame = 0; frame < gait.frames(); ++frame) {
        Vec3& root = gait.clip.tracks[0].translation.values[frame];
        root.y() = travel == FileForm::Travel::on_root_bone ? 0 : root.y() - 1;
        gait.clip.tracks[0].rotation.values[frame] = Quat::Identity();
        gait.clip.tracks[1].translation.values[frame] -= root;
    }
    return gait;
}

void write_vector(std::ostream& out, const Vec3& vector) {
    constexpr double precision = 1e5;
    for (const double value : vector) {
        out << ' ' << std::round(value * precision) / precision + 0.0;
    }
}

void write_joint(std::ostream& out, const Gait& gait, const FileForm& form, int index, const std::string& indent) {
    const Joint& joint = gait.skeleton[index];
    out << indent << (joint.is_end_site ? "End Site" : (index == 0 ? "ROOT " : "JOINT ") + joint.name) << '\n'
        << indent << "{\n"
        << indent << "\tOFFSET";
    write_vector(out, form.rotation() * joint.rest.translation * form.units_per_metre);
    out << '\n';
    if (!joint.is_end_site) {
        const bool moves = !gait.clip.tracks[index].translation.is_constant();
        out << indent << "\tCHANNELS " << (moves ? "6 Xposition Yposition Zposition" : "3")
            << " Zrotation Yrotation Xrotation\n";
    }
    for (int child = index + 1; child < gait.skeleton.size(); ++child) {
        if (gait.skeleton[child].parent == index) {
            write_joint(out, gait, form, child, indent + '\t');
        }
    }
    out << indent << "}\n";
}

}  // namespace

std::vector<Vec3> Gait::path(std::string_view joint) const {
    return world_path(skeleton, clip, joint_named(skeleton, joint));
}

Gait perform(const Choreography& choreography, double fps) {
    Gait gait{make_skeleton(), {}, fps};
    const int frames = static_cast<int>(std::lround(choreography.seconds * fps)) + 1;
    gait.clip.times.resize(frames);
    for (const Joint& joint : gait.skeleton.joints) {
        gait.clip.tracks.push_back(Track::constant(joint.rest));
        gait.clip.tracks.back().rotation.values.resize(frames, Quat::Identity());
    }
    gait.clip.tracks[0].translation.values.resize(frames);
    const double rise = rise_for_reach(choreography);
    for (int frame = 0; frame < frames; ++frame) {
        gait.clip.times[frame] = frame / fps;
        pose(gait, choreography, frame, rise);
    }
    for (int foot = 0; foot < 2; ++foot) {
        for (const Stance& stance : choreography.stances[foot]) {
            add_frames(gait.truth[foot].toe, stance.start, stance.end, gait);
            add_frames(gait.truth[foot].heel, stance.start, stance.heel_end(), gait);
        }
    }
    return gait;
}

Gait with_root_offset(Gait gait, const std::function<Vec3(double)>& offset) {
    for (int frame = 0; frame < gait.frames(); ++frame) {
        gait.clip.tracks[0].translation.values[frame] += offset(frame / gait.fps);
    }
    return gait;
}

Gait with_root_scale(Gait gait, double factor) {
    for (Vec3& position : gait.clip.tracks[0].translation.values) {
        position = position.cwiseProduct(Vec3(factor, 1, factor));
    }
    return gait;
}

Gait on_treadmill(Gait gait, const Vec3& velocity) {
    return with_root_offset(std::move(gait), [&](double time) -> Vec3 { return -time * velocity; });
}

Gait with_leg_scale(Gait gait, double factor) {
    for (const std::string side : sides) {
        for (const std::string bone : {"Leg", "Foot"}) {
            const int joint = joint_named(gait.skeleton, side + bone);
            gait.skeleton.joints[joint].rest.translation *= factor;
            gait.clip.tracks[joint].translation.values.front() *= factor;
        }
    }
    constexpr double rigid_height = 0.13;  // From the floor to the ankle, and from the hip joint to the pelvis.
    for (Vec3& position : gait.clip.tracks[0].translation.values) {
        position.y() = rigid_height + factor * (position.y() - rigid_height);
    }
    return gait;
}

Quat FileForm::rotation() const {
    return Quat(Eigen::AngleAxisd(z_up ? pi / 2 : 0, Vec3::UnitX()));
}

std::string bvh_text(const Gait& gait, const FileForm& form) {
    const Gait shaped = form.travel == FileForm::Travel::on_hips ? gait : with_new_root(gait, form.travel);
    std::ostringstream out;
    out << std::setprecision(10) << "HIERARCHY\n";
    write_joint(out, shaped, form, 0, "");
    out << "MOTION\nFrames: " << gait.frames() << "\nFrame Time: " << 1 / gait.fps << '\n';
    for (int frame = 0; frame < gait.frames(); ++frame) {
        std::ostringstream row;
        row << std::setprecision(10);
        for (int joint = 0; joint < shaped.skeleton.size(); ++joint) {
            const Track& track = shaped.clip.tracks[joint];
            if (!track.translation.is_constant()) {
                write_vector(row, form.rotation() * track.translation[frame] * form.units_per_metre);
            }
            if (!shaped.skeleton[joint].is_end_site) {
                const Quat rotation = form.rotation() * track.rotation[frame] * form.rotation().conjugate();
                write_vector(row, nearest_euler(rotation, EulerOrder::xyz, Vec3::Zero()).reverse());
            }
        }
        out << row.str().substr(1) << '\n';
    }
    return out.str();
}

}  // namespace footplant::test
