#include "support/documents.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <stdexcept>

#include "footplant/core/motion/kinematics.h"
#include "footplant/core/motion/skin.h"
#include "footplant/io/clip_reader.h"

/// Assimp leaks the nodes that it has read when it refuses a file. LeakSanitizer calls this to learn what to pass over.
// NOLINTNEXTLINE(bugprone-reserved-identifier): LeakSanitizer sets the name.
extern "C" const char* __lsan_default_suppressions() {
    return "leak:libassimp";
}

namespace footplant::test {
namespace {

void require(bool holds, const std::string& promise) {
    if (!holds) {
        throw std::logic_error("broken promise: " + promise);
    }
}

void check_clip(const Clip& clip, const std::vector<int>& joints, std::size_t frames) {
    require(clip.times.size() == frames, "a clip has the frames that were asked for");
    for (const int joint : joints) {
        const Track& track = clip.tracks[joint];
        for (const std::size_t size :
             {track.translation.values.size(), track.rotation.values.size(), track.scale.values.size()}) {
            require(size == 1 || size == frames, "a channel has one value, or one for each frame");
        }
        for (int frame = 0; frame < clip.frames(); ++frame) {
            const Transform pose = track[frame];
            require(pose.translation.allFinite() && pose.scale.allFinite(), "every value is finite");
            require(std::abs(pose.rotation.norm() - 1) < 1e-5, "every rotation has unit length");
        }
    }
}

/// A few joints from all over the skeleton.
std::vector<int> some_joints(const Skeleton& skeleton) {
    std::vector<int> joints;
    for (int joint = skeleton.size() - 1; joint >= 0; joint -= skeleton.size() / 4 + 1) {
        joints.push_back(joint);
    }
    std::reverse(joints.begin(), joints.end());
    return joints;
}

void check_written(const Document& document, const std::string& original, const std::vector<int>& joints) {
    const std::string bytes = bytes_of(document);
    if (!document.facts().empty()) {
        // An array is known by the shape of its body, which an edit at random need not leave.
        check_clip(document.evaluate({.joints = joints}), joints, document.takes().front().frames);
        return;
    }
    std::unique_ptr<Document> again;
    try {
        again = parse_document(bytes, document.path());
    } catch (const Error& error) {
        // Curves are decoded as they are needed, so damage that the input had may show only now. That is a refusal.
        static_cast<void>(whole_take(*parse_document(original, document.path()), 0));
        require(false, std::string("what was written can be read: ") + error.what());
    }
    require(again->skeleton().size() == document.skeleton().size(), "writing keeps the skeleton");
    require(again->takes().size() == document.takes().size(), "writing keeps the takes");
    const TakeInfo& take = document.takes().front();
    const Clip promised = document.evaluate({.joints = joints});
    check_clip(promised, joints, take.frames);
    // Keys at odd times, once they are baked, may suggest other frames.
    if (again->takes().front().frames != take.frames) {
        return;
    }
    const Clip found = again->evaluate({.joints = joints});
    for (int frame = 0; frame < take.frames && found.times == promised.times; ++frame) {
        for (const int joint : joints) {
            const Transform one = promised.tracks[joint][frame];
            const Transform other = found.tracks[joint][frame];
            // A position that is added to its offset, or replaces it, is told by its size, which an edit can change.
            const bool is_same_mode = again->warnings().size() == document.warnings().size();
            require(
                !is_same_mode || (one.translation - other.translation).norm() <= 1e-4 * (1 + one.translation.norm()),
                "the translation after an edit is the one that is written");
            require(one.rotation.angularDistance(other.rotation) < 1e-4,
                    "the rotation after an edit is the one that is written");
        }
    }
}

void check_skin(const Document& document) {
    constexpr int most_bones = 64;  // Keeps each run short.
    std::vector<SkinRole> roles(document.skeleton().size());
    std::fill_n(roles.begin(), std::min(document.skeleton().size(), most_bones), SkinRole::carries);
    SkinHull hull(roles);
    try {
        document.read_skin(hull);
    } catch (const Error&) {
        return;  // Cleaning goes on without it.
    }
    for (const SkinVertex& vertex : hull.skin()) {
        double total = 0;
        for (const auto& [joint, weight, offset] : vertex) {
            require(joint >= 0 && joint < document.skeleton().size() && offset.allFinite(), "a vertex is on a joint");
            total += weight;
        }
        require(std::abs(total - 1) < 1e-9, "the weights of a vertex add up to one");
    }
}

void exercise(Document& document, const std::string& bytes) {
    constexpr int most_poses = 20'000;  // Keeps each run short.
    const Skeleton& skeleton = document.skeleton();
    for (int joint = 0; joint < skeleton.size(); ++joint) {
        require(skeleton[joint].parent >= no_joint && skeleton[joint].parent < joint, "a parent comes first");
    }
    require(bytes_of(document) == bytes, "with no edit, the same bytes are written");
    check_skin(document);
    if (document.takes().empty() || skeleton.size() == 0) {
        return;
    }
    const std::vector<int> joints = some_joints(skeleton);
    const std::vector<int> chains = skeleton.with_ancestors(joints);
    {
        const ClipReader reader(document, Reader::automatic, joints);
        require(reader.reason().empty() == (reader.reader() == Reader::assimp), "passing over Assimp has a reason");
        for (const int take : usable_takes(document.takes())) {
            const int frames = document.takes()[take].frames;
            require(frames > 0, "a take has frames");
            check_clip(reader.read({take, joints, joints, {frames / 2}}), chains, 1);
        }
    }
    if (document.takes().front().frames <= most_poses / std::ssize(chains)) {
        TakeEdits edits = wobble(document, 0, joints, 1);
        // Such a take has its range only as long as it is a cycle, so the edit keeps the seam.
        if (std::ranges::count(document.warnings(), "keys_outside_take", &Warning::code) > 0) {
            for (TrackEdit& edit : edits.tracks) {
                edit.turn.back() = edit.turn.front();
            }
        }
        document.apply({{std::move(edits)}});
        check_written(document, bytes, chains);
    }
}

}  // namespace

std::vector<int> all_joints(const Skeleton& skeleton) {
    std::vector<int> joints(skeleton.joints.size());
    std::iota(joints.begin(), joints.end(), 0);
    return joints;
}

int joint_named(const Skeleton& skeleton, std::string_view name) {
    const auto found = std::find_if(skeleton.joints.begin(), skeleton.joints.end(),
                                    [&](const Joint& joint) { return joint.name == name; });
    require(found != skeleton.joints.end(), "there is a joint named " + std::string(name));
    return static_cast<int>(found - skeleton.joints.begin());
}

Clip whole_take(const Document& document, int take) {
    return document.evaluate({.take = take, .joints = all_joints(document.skeleton())});
}

std::string bytes_of(const Document& document) {
    std::string bytes;
    document.outputs(document.path()).back().write([&](std::string_view piece) { bytes += piece; });
    return bytes;
}

double greatest_distance(const Skeleton& skeleton, const Clip& first, const Clip& second,
                         const std::vector<int>& joints) {
    if (first.frames() != second.frames()) {
        return std::numeric_limits<double>::infinity();
    }
    const std::vector<int> chains = skeleton.with_ancestors(joints);
    std::vector<WorldTransform> one;
    std::vector<WorldTransform> other;
    double greatest = 0;
    for (int frame = 0; frame < first.frames(); ++frame) {
        forward_kinematics(skeleton, first, frame, chains, one);
        forward_kinematics(skeleton, second, frame, chains, other);
        for (const int joint : joints) {
            const double distance = (one[joint].position - other[joint].position).norm();
            greatest = std::isnan(distance) ? std::numeric_limits<double>::infinity() : std::max(greatest, distance);
        }
    }
    return greatest;
}

TakeEdits wobble(const Document& document, int take, const std::vector<int>& joints, double shift) {
    TakeEdits edits{.take = take};
    for (const int joint : joints) {
        TrackEdit& edit = edits.tracks.emplace_back(TrackEdit{.joint = joint});
        const Vec3 axis = Vec3(1, joint % 3 - 1, 0.5).normalized();
        for (int frame = 0; frame < document.takes()[take].frames; ++frame) {
            const double amount = std::sin(0.4 * frame);
            edit.turn.emplace_back(Eigen::AngleAxisd(0.2 * amount, axis));
            if (joint == joints.front()) {
                edit.shift.emplace_back(shift * amount * axis);
            }
        }
    }
    return edits;
}

bool exercise_document(const std::string& bytes, const std::filesystem::path& path, const ArrayOptions& options) {
    try {
        exercise(*parse_document(bytes, path, options), bytes);
        return true;
    } catch (const Error& error) {
        const std::string_view message = error.what();
        require(message.starts_with(path.string()), "a refusal names the file: " + std::string(message));
        return false;
    }
}

}  // namespace footplant::test
