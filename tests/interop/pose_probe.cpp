// Shows the tests of this folder what the library reads, and makes edits of a known size.
//
//   pose_probe FILE FOLDER native|assimp|edit|clean [JOINT...]
//
// It prints a line for each joint and take, and writes FOLDER/<take>.f64: by frame and joint, a world matrix of three
// rows and four columns. `assimp` reads the named joints through Assimp. `edit` turns them, shifts the first and gives
// it a curve, saves the result as FOLDER/edited.fbx, and writes the poses that were meant. `clean` does
// that with the edits of the pipeline.

#include <cmath>
#include <iomanip>
#include <iostream>
#include <numeric>
#include <span>

#include "footplant/core/motion/edits.h"
#include "footplant/core/motion/kinematics.h"
#include "footplant/io/clip_reader.h"
#include "footplant/pipeline.h"

namespace {

using namespace footplant;

/// Stands in front of a document, and keeps a copy of the edits that it is given.
class Witness final : public Document {
public:
    explicit Witness(const std::filesystem::path& file) : inner_(load_document(file)) {}

    [[nodiscard]] const std::vector<TakeEdits>& seen() const { return seen_; }
    void apply(const Edits& edits) override {
        seen_.insert(seen_.end(), edits.takes.begin(), edits.takes.end());
        inner_->apply(edits);
    }

    [[nodiscard]] const std::filesystem::path& path() const override { return inner_->path(); }
    [[nodiscard]] const Skeleton& skeleton() const override { return inner_->skeleton(); }
    [[nodiscard]] const std::vector<TakeInfo>& takes() const override { return inner_->takes(); }
    [[nodiscard]] std::vector<Warning> warnings() const override { return inner_->warnings(); }
    void read_skin(SkinHull& hull) const override { inner_->read_skin(hull); }
    [[nodiscard]] Clip evaluate(const ClipRequest& request) const override { return inner_->evaluate(request); }
    [[nodiscard]] std::string assimp_blind_spot(const std::vector<int>& essential) const override {
        return inner_->assimp_blind_spot(essential);
    }
    [[nodiscard]] AssimpInput assimp_input(const std::vector<int>& essential) const override {
        return inner_->assimp_input(essential);
    }
    [[nodiscard]] std::vector<OutputFile> outputs(const std::filesystem::path& target) const override {
        return inner_->outputs(target);
    }

private:
    std::unique_ptr<Document> inner_;
    std::vector<TakeEdits> seen_;
};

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
            const std::optional<Vec3> hinge = skeleton[joint].hinge();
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
    std::vector<WorldTransform> pose;
    for (int frame = 0; frame < clip.frames(); ++frame) {
        forward_kinematics(skeleton, clip, frame, joints, pose);
        for (const WorldTransform& placement : pose) {
            Eigen::Matrix<double, 3, 4, Eigen::RowMajor> matrix;
            matrix << placement.basis, placement.position;
            bytes.append(reinterpret_cast<const char*>(matrix.data()), sizeof matrix);
        }
    }
    write_file(path, bytes);
}

void print_contents(const Document& document) {
    std::cout << std::setprecision(std::numeric_limits<double>::max_digits10);
    for (const Joint& joint : document.skeleton().joints) {
        std::cout << "joint\t" << joint.name << '\t' << joint.parent << '\n';
    }
    for (const TakeInfo& take : document.takes()) {
        std::cout << "take\t" << take.name << '\t' << take.fps << '\t' << take.start_time << '\n';
    }
}

void probe(const std::filesystem::path& file, const std::filesystem::path& folder, const std::string& mode,
           std::span<const std::string> names) {
    Witness document(file);
    print_contents(document);
    const Skeleton& skeleton = document.skeleton();
    const std::vector<int> named = joints_named(skeleton, names);
    std::vector<int> all(skeleton.joints.size());
    std::iota(all.begin(), all.end(), 0);

    const ClipReader reader(document, mode == "assimp" ? Reader::assimp : Reader::native, named);
    std::vector<Clip> clips;
    Edits edits;
    for (int take = 0; take < std::ssize(document.takes()); ++take) {
        clips.push_back(reader.read({.take = take, .joints = all, .essential = named}));
        if (mode == "edit") {
            edits.takes.push_back(wobble(skeleton, clips.back(), take, named));
        }
    }
    if (mode == "clean") {
        static_cast<void>(clean(document));
    } else {
        document.apply(edits);
    }
    for (const TakeEdits& seen : document.seen()) {
        clips[seen.take] = with_edits(std::move(clips[seen.take]), seen.tracks);
    }
    for (std::size_t take = 0; take < clips.size(); ++take) {
        write_poses(skeleton, clips[take], all, folder / (std::to_string(take) + ".f64"));
    }
    save_document(document, folder / "edited.fbx");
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
