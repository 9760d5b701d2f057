#include "footplant/io/clip_reader.h"

#include <algorithm>

#include "footplant/core/motion/kinematics.h"
#include "footplant/io/limits.h"
#include "footplant/io/reading.h"
#include "footplant/io/text.h"

namespace footplant {
namespace {

/// The first and last frames and some between, at uneven steps so that they do not all fall on one phase of a stride.
std::vector<int> probe_frames(int count) {
    std::vector<int> frames;
    for (const double share : {0.0, 0.07, 0.19, 0.31, 0.43, 0.59, 0.71, 0.83, 0.97, 1.0}) {
        frames.push_back(static_cast<int>(share * (count - 1)));
    }
    frames.erase(std::unique(frames.begin(), frames.end()), frames.end());
    return frames;
}

/// The first of `essential` that two poses place or turn differently, if there is one.
std::optional<int> misplaced_joint(const std::vector<int>& essential, const std::vector<WorldTransform>& expected,
                                   const std::vector<WorldTransform>& found) {
    constexpr double tolerance = 1e-4;  // Of the figure's size: 0.01 cm on a human leg.
    constexpr double turn_tolerance = 1e-3;
    Eigen::AlignedBox3d figure;
    for (const int joint : essential) {
        figure.extend(expected[joint].position);
    }
    for (const int joint : essential) {
        const WorldTransform& truth = expected[joint];
        const double size = essential.size() > 1 ? figure.diagonal().norm() : truth.position.norm();
        if (!((found[joint].position - truth.position).norm() <= tolerance * size &&
              (found[joint].basis - truth.basis).norm() <= turn_tolerance * truth.basis.norm())) {
            return joint;
        }
    }
    return std::nullopt;
}

bool is_usable(const Track& track) {
    const auto in_range = [](const Vec3& value) { return (value.array().abs() <= limits::magnitude).all(); };
    return std::ranges::all_of(track.translation.values, in_range) &&
           std::ranges::all_of(track.scale.values, in_range) &&
           std::ranges::all_of(track.rotation.values, [](const Quat& value) { return value.squaredNorm() > 0; });
}

}  // namespace

Clip ClipReader::read(const ClipRequest& request) const {
    if (!scene_) {
        return document_.evaluate(request);
    }
    // The document has vouched for Assimp only on the essential chains, so any other joint is read natively.
    const std::vector<int> joints = document_.skeleton().with_ancestors(request.joints);
    ClipRequest others = request;
    std::erase_if(others.joints, [&](int joint) { return joint == no_joint || scene_->has(joint); });
    std::erase_if(others.essential, [&](int joint) { return joint == no_joint || scene_->has(joint); });
    Clip clip = document_.evaluate(others);
    const std::vector<int> frames = frames_of(request, document_.takes().at(request.take));
    for (const int joint : joints) {
        if (scene_->has(joint)) {
            clip.tracks[joint] = scene_->track(request.take, joint, frames);
            if (!is_usable(clip.tracks[joint])) {
                return document_.evaluate(request);  // It names the place of the damage, or passes over it.
            }
        }
    }
    return clip;
}

void ClipReader::cross_check(const std::vector<int>& essential, const Spread& spread) const {
    const std::vector<int> joints = document_.skeleton().with_ancestors(essential);
    spread_over(count(document_.takes()), spread, [&](int take) {
        const TakeInfo& info = document_.takes()[take];
        // Nothing is essential here: damage in a take is an error only once that take is read.
        // Rows are all misread alike, but keys may be between any two of them.
        const ClipRequest request{.take = take,
                                  .joints = essential,
                                  .frames = scene_->reads_rows() ? probe_frames(info.frames) : frames_of({}, info)};
        const Clip native = document_.evaluate(request);
        const Clip imported = read(request);
        std::vector<WorldTransform> expected;
        std::vector<WorldTransform> found;
        for (int frame = 0; frame < native.frames(); ++frame) {
            forward_kinematics(document_.skeleton(), native, frame, joints, expected);
            forward_kinematics(document_.skeleton(), imported, frame, joints, found);
            if (const auto joint = misplaced_joint(essential, expected, found)) {
                throw AssimpFailure("Assimp misplaces joint " + excerpt(document_.skeleton()[*joint].name) +
                                    " at frame " + std::to_string(request.frames[frame]) + " of take " +
                                    excerpt(info.name));
            }
        }
    });
}

ClipReader::ClipReader(const Document& document, Reader wanted, const std::vector<int>& essential, const Spread& spread)
    : document_(document) {
    if (wanted == Reader::native) {
        return;
    }
    std::vector<int> joints = essential;
    std::erase(joints, no_joint);
    reason_ = document.assimp_blind_spot(joints);
    if (reason_.empty()) {
        try {
            scene_.emplace(document, joints, spread);
            cross_check(joints, spread);
        } catch (const AssimpFailure& failure) {
            scene_.reset();
            reason_ = failure.what();
        }
    }
    if (wanted == Reader::assimp && !scene_) {
        throw Error(document.path().string() + ": cannot be read through Assimp: " + reason_ +
                    "; use --reader auto or --reader native");
    }
}

}  // namespace footplant
