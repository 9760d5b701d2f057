#include "footplant/io/arrays/pose.h"

namespace footplant::arrays {

void add_takes_of_path(Contents& contents, const NdArray& translations, std::size_t joints, double usual_fps) {
    require_floats(translations);
    Shape shape = translations.shape();
    std::erase(shape, 1);
    if (shape.empty() || shape.size() > 3 || shape.back() != 3) {
        throw Error(translations.name() + ": the shape " + shape_text(translations.shape()) +
                    " is no path; save it as (frames, 3) or (samples, frames, 3)");
    }
    const std::size_t samples = shape.size() == 3 ? shape.front() : 1;
    contents.add_takes(samples, translations.size() / 3 / samples, joints, usual_fps);
}

Pose::Pose(NdArray& translations, const Contents& contents, std::vector<int> joint_columns)
    : root(&translations),
      samples(contents.takes.size()),
      frames(contents.padded_frames),
      root_offsets(samples, Vec3::Zero()),
      columns(std::move(joint_columns)) {}

void Pose::add(NdArray& array, RotationForm form, int first, int end) {
    blocks.push_back({RotationArray(array, form, rows(), end - first), first, end});
}

void Pose::bridge(Contents& contents) const {
    for (const int sample : usable_takes(contents.takes)) {
        contents.bridge(sample, 0, {root, 3 * sample * frames, 3}, false);
        for (const auto& [rotations, first, end] : blocks) {
            for (int joint = 0; joint < count(columns); ++joint) {
                if (columns[joint] >= first && columns[joint] < end) {
                    contents.bridge(sample, joint, rotations.cells(sample * frames, columns[joint] - first), true);
                }
            }
        }
    }
}

void Pose::check(int sample, int length) const {
    bool is_blank = true;
    for (std::size_t row = sample * frames; row < sample * frames + length; ++row) {
        is_blank = vector_at(*root, 3 * row).isZero(0) && is_blank;
        for (const auto& [rotations, first, end] : blocks) {
            for (int joint = 0; joint < end - first; ++joint) {
                is_blank = is_identity(rotations.at(row, joint)) && is_blank;
            }
        }
    }
    if (is_blank) {
        refuse_as_blank(*root);
    }
}

Quat Pose::rotation(std::size_t row, int joint) const {
    const int column = columns[joint];
    const auto block =
        std::ranges::find_if(blocks, [&](const auto& one) { return column >= one.first && column < one.end; });
    return block->rotations.at(row, column - block->first);
}

void Pose::write(int sample, const TrackEdit& edit) {
    const std::size_t first_row = sample * frames;
    for (int frame = 0; frame < count(edit.shift) && edit.joint == 0; ++frame) {
        const std::size_t index = 3 * (first_row + frame);
        set_vector(*root, index, vector_at(*root, index) + edit.shift[frame] / root_scale);
    }
    const int column = columns[edit.joint];
    for (auto& [rotations, first, end] : blocks) {
        for (int frame = 0; frame < count(edit.turn) && column >= first && column < end; ++frame) {
            rotations.turn(first_row + frame, column - first, edit.turn[frame]);
        }
    }
}

Skeleton Pose::skeleton_of_sample(int sample, Skeleton skeleton, const Path& offsets) const {
    for (int joint = 1; joint < skeleton.size(); ++joint) {
        skeleton.joints[joint].rest.translation = offsets[columns[joint]];
        skeleton.joints[joint].can_translate.fill(false);
    }
    skeleton.joints.front().rest = {position(sample, 0), rotation(sample * frames, 0)};
    return skeleton;
}

void RotationDocument::write(const TakeEdits& take) {
    for (const TrackEdit& edit : take.tracks) {
        pose_.write(take.take, edit);
    }
}

std::vector<Track> RotationDocument::tracks(int take, const std::vector<int>& joints,
                                            const std::vector<int>& frames) const {
    std::vector<Track> loaded(skeleton().size());
    for (const int joint : joints) {
        Track& track = loaded[joint] = Track::constant((*own_skeleton(take))[joint].rest);
        track.rotation.values = tabulate<Quat>(
            count(frames), [&](int i) { return pose_.rotation(take * pose_.frames + frames[i], joint); });
        if (joint == 0) {
            track.translation.values =
                tabulate<Vec3>(count(frames), [&](int i) { return pose_.position(take, frames[i]); });
        }
    }
    return loaded;
}

}  // namespace footplant::arrays
