// Shows the tests of this folder what the library reads, and makes edits of a known size.
//
//   pose_probe FILE FOLDER native|assimp|edit [JOINT...]
//
// It prints a line for each joint and take, and writes FOLDER/<take>.f64: by frame and joint, a world matrix of three
// rows and four columns. `assimp` reads the named joints through Assimp. `edit` turns them, shifts the first and gives
// it a curve, saves the result as FOLDER/edited.fbx, and writes the poses that were meant.

#include <cmath>
#include <iomanip>
#include <iostream>
#include <numeric>
#include <span>

#include "footplant/io/clip_reader.h"
#include "footplant/motion/edits.h"
#include "footplant/motion/kinematics.h"

namespace {

using namespace footplant;

std::vector<int> joints_named(const Skeleton& skeleton, std::span<const std::string> names) {
    std::vector<int> joints;
    for (const std::string& name : names) {
        const auto found = std::find_if(skeleton.joints.begin(), skeleton.joints.end(),
                                        [&](const Joint& joint) { return joint.name == name; });
        if (found == skeleton.joints.end()) {
            throw Error("no joint named " + name);
        }
        joints.push_back(static_cast<int>(found - skeleton.joints.begin()));
    }
    return joints;
}

/// Smooth turns of up to 11 degrees, and a shift of a twentieth of the last joint's bone.
TakeEdits wobble(const Skeleton& skeleton, const Clip& clip, int take, const std::vector<int>& joints) {
    constexpr double largest_turn = 0.2;
    constexpr double pace = 0.3;  // Radians per frame.
    const double reach = skeleton[joints.back()].rest.translation.norm() / 20;
    TakeEdits edits{.take = take, .curves = {{joints.front(), "LeftToeContact"}}};
    for (const int joint : joints) {
        TrackEdit& edit = edits.tracks.emplace_back(TrackEdit{.joint = joint});
        for (int frame = 0; frame < clip.frames(); ++frame) {
            const double wave = std::sin(pace * frame + joint);
            const std::optional<Vec3>& hinge = skeleton[joint].hinge;
            const Vec3 axis = hinge ? clip.tracks[joint].rotation[frame] * *hinge : Vec3(1, 2, 3).normalized();
            edit.turn.emplace_back(Eigen::AngleAxisd(largest_turn * wave, axis));
            if (joint == joints.front()) {
                edit.shift.emplace_back(reach * wave * Vec3(1, -1, 1));
                edits.curves.front().values.push_back(wave > 0 ? 1.0F : 0.0F);
            }
        }
    }
    return edits;
}

void write_poses(const Skeleton& skeleton, const Clip& clip, const std::vector<int>& joints,
                 const std::filesystem::path& path) {
    std::string bytes;
    std::vector<Placement> pose;
    for (int frame = 0; frame < clip.frames(); ++frame) {
        place_joints(skeleton, clip, frame, joints, pose);
        for (const Placement& placement : pose) {
            Eigen::Matrix<double, 3, 4, Eigen::RowMajor> matrix;
            matrix << placement.basis, placement.position;
            bytes.append(static_cast<const char*>(static_cast<const void*>(matrix.data())), sizeof matrix);
        }
    }
    write_file(path, bytes);
}

void probe(const std::filesystem::path& file, const std::filesystem::path& folder, const std::string& mode,
           std::span<const std::string> names) {
    const std::unique_ptr<Document> document = load_document(file);
    const Skeleton& skeleton = document->skeleton();
    const std::vector<int> named = joints_named(skeleton, names);
    std::vector<int> all(skeleton.joints.size());
    std::iota(all.begin(), all.end(), 0);
    std::cout << std::setprecision(std::numeric_limits<double>::max_digits10);
    for (const Joint& joint : skeleton.joints) {
        std::cout << "joint\t" << joint.name << '\t' << joint.parent << '\n';
    }
    const ClipReader reader(*document, mode == "assimp" ? Reader::assimp : Reader::native, named);
    Edits edits;
    for (int take = 0; take < std::ssize(document->takes()); ++take) {
        const TakeInfo& info = document->takes()[take];
        std::cout << "take\t" << info.name << '\t' << info.fps << '\t' << info.start_time << '\n';
        Clip clip = reader.read({.take = take, .joints = all, .essential = named});
        if (mode == "edit") {
            edits.takes.push_back(wobble(skeleton, clip, take, named));
            clip = with_edits(std::move(clip), edits.takes.back().tracks);
        }
        write_poses(skeleton, clip, all, folder / (std::to_string(take) + ".f64"));
    }
    if (mode == "edit") {
        document->apply(edits);
        save_document(*document, folder / "edited.fbx");
    }
}

}  // namespace

int main(int count, char** words) {
    try {
        const std::vector<std::string> arguments(words + 1, words + count);
        const std::string& mode = arguments.at(2);
        probe(arguments[0], arguments[1], mode, std::span(arguments).subspan(3));
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 2;
    }
}
