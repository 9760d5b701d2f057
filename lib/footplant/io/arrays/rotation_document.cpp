// Motion as a rotation for each joint and a path for the root: SMPL parameters, or a pose on any skeleton.

#include "footplant/io/arrays/array_document.h"
#include "footplant/io/arrays/joint_orders.h"
#include "footplant/io/arrays/rotation_array.h"
#include "footplant/io/arrays/smpl_body.h"
#include "footplant/io/text.h"

namespace footplant::arrays {
namespace {

/// The rotations of the columns from `first` to before `end`.
struct RotationBlock {
    RotationArray rotations;
    int first = 0;
    int end = 0;
};

struct Pose {
    NpyArray* root = nullptr;
    std::size_t samples = 1;
    std::size_t frames = 1;
    double root_scale = 1;              ///< Of a stored translation.
    Path root_offsets;                  ///< By sample: from the translation to the root joint.
    std::vector<RotationBlock> blocks;  ///< A joint is read from the first that has it, and written to all.
    std::vector<int> columns;

    explicit Pose(NpyArray& translations) : root(&translations) {
        require_floats(translations);
        Shape shape = translations.shape();
        std::erase(shape, 1);
        if (shape.empty() || shape.size() > 3 || shape.back() != 3) {
            throw Error(root->name() + ": the shape " + shape_text(root->shape()) +
                        " is no path; save it as (frames, 3) or (samples, frames, 3)");
        }
        samples = shape.size() == 3 ? shape.front() : 1;
        frames = root->size() / 3 / samples;
    }

    void add(NpyArray* array, RotationForm form, int first, int end) {
        if (array != nullptr) {
            blocks.push_back({RotationArray(*array, form, samples * frames, end - first), first, end});
        }
    }

    [[nodiscard]] Quat rotation(std::size_t row, int joint) const {
        const int column = columns[joint];
        const auto block =
            std::ranges::find_if(blocks, [&](const auto& one) { return column >= one.first && column < one.end; });
        return block->rotations.at(row, column - block->first);
    }

    [[nodiscard]] Vec3 position(int sample, int frame) const {
        return vector_at(*root, 3 * (sample * frames + frame)) * root_scale + root_offsets[sample];
    }
};

class RotationDocument : public ArrayDocument {
public:
    RotationDocument(Contents contents, Pose pose) : ArrayDocument(std::move(contents)), pose_(std::move(pose)) {}

    void apply(const Edits& edits) override {
        for (const TakeEdits& take : edits.takes) {
            for (const TrackEdit& edit : take.tracks) {
                write(take.take * pose_.frames, edit);
            }
        }
    }

private:
    void write(std::size_t first_row, const TrackEdit& edit) {
        for (int frame = 0; frame < count(edit.shift) && edit.joint == 0; ++frame) {
            const std::size_t index = 3 * (first_row + frame);
            set_vector(*pose_.root, index, vector_at(*pose_.root, index) + edit.shift[frame] / pose_.root_scale);
        }
        const int column = pose_.columns[edit.joint];
        for (auto& [rotations, first, end] : pose_.blocks) {
            for (int frame = 0; frame < count(edit.turn) && column >= first && column < end; ++frame) {
                rotations.turn(first_row + frame, column - first, edit.turn[frame]);
            }
        }
    }

    [[nodiscard]] std::vector<Track> tracks(int take, const std::vector<int>& joints,
                                            const std::vector<int>& frames) const override {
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

    Pose pose_;
};

/// `offsets` are by column. The root rests as it first stands, since the change of axes may be in its rotation.
void add_sample(Contents& contents, const Pose& pose, Skeleton skeleton, const Path& offsets) {
    const int sample = count(contents.skeletons);
    for (int joint = 1; joint < skeleton.size(); ++joint) {
        skeleton.joints[joint].rest.translation = offsets[pose.columns[joint]];
        skeleton.joints[joint].can_translate.fill(false);
    }
    skeleton.joints.front().rest = {pose.position(sample, 0), pose.rotation(sample * pose.frames, 0)};
    contents.skeletons.push_back(std::move(skeleton));
}

RotationForm smpl_form(const NpyArray* array, const Pose& pose) {
    const Shape shape = array != nullptr ? array->shape() : Shape();
    const bool are_matrices = shape.size() > 2 && shape.back() == 3 && shape[shape.size() - 2] == 3 &&
                              array->size() / (pose.samples * pose.frames) % 9 == 0;
    return are_matrices ? RotationForm::matrix : RotationForm::axis_angle;
}

/// The mean of the rows that belong to `sample`. They may be one for all, one a sample or one a frame.
Signal betas_of(const NpyArray* betas, const Pose& pose, int sample, int length) {
    if (betas == nullptr || betas->size() == 0) {
        return {};
    }
    const std::size_t width = betas->shape().empty() ? 1 : betas->shape().back();
    const std::size_t rows = betas->size() / width;
    const std::size_t own_rows = rows == pose.samples * pose.frames ? length : 1;
    const std::size_t first = rows % pose.samples == 0 ? rows / pose.samples * sample * width : 0;
    Signal mean(width);
    for (std::size_t index = first; index < first + own_rows * width; ++index) {
        if (!is_sound(betas->at(index))) {
            refuse_value(*betas, index);
        }
        mean[index % width] += betas->at(index) / static_cast<double>(own_rows);
    }
    return mean;
}

Pose smpl_pose(ArrayFile& file, NpyArray& translations, int joints) {
    Pose pose(translations);
    NpyArray* whole = file.find({"poses", "smpl_poses"});
    NpyArray* root = file.find({"root_orient", "global_orient"});
    NpyArray* body = file.find({"pose_body", "body_pose"});
    if (whole == nullptr && (root == nullptr || body == nullptr)) {
        throw Error(file.path().string() +
                    ": its SMPL parameters lack the root's rotation; save it as 'global_orient'");
    }
    pose.add(whole, smpl_form(whole, pose), 0, joints);
    pose.add(root, smpl_form(root, pose), 0, 1);
    pose.add(body, smpl_form(body, pose), 1, joints);
    if (const NpyArray* scaling = file.find({"smpl_scaling"})) {
        if (scaling->size() != 1 || !(scaling->at(0) > 0 && is_sound(scaling->at(0)) && is_sound(1 / scaling->at(0)))) {
            throw Error(scaling->name() + ": it must be one number above 0");
        }
        pose.root_scale = 1 / scaling->at(0);
    }
    return pose;
}

std::unique_ptr<Document> open_smpl(Contents contents, const ArrayOptions& options) {
    ArrayFile& file = *contents.file;
    NpyArray* translations = file.find({"trans", "transl", "smpl_trans"});
    if (translations == nullptr) {
        throw Error(file.path().string() + ": its SMPL parameters have no path in the world; save that as 'trans'");
    }
    auto [skeleton, columns] = skeleton_of(smpl_order(), {}, "");
    Pose pose = smpl_pose(file, *translations, skeleton.size());
    pose.columns = columns;
    contents.add_takes(pose.samples, pose.frames, columns.size(), file.key_among({"smpl_poses"}) ? 60 : 30);
    const bool has_model = !options.smpl_model.empty();
    const NpyArray* betas = has_model ? file.find({"betas", "smpl_betas"}) : nullptr;
    const SmplBody body =
        has_model ? SmplBody(contents.open_companion(options.smpl_model), count(betas_of(betas, pose, 0, 1)))
                  : SmplBody();
    for (int sample = 0; sample < count(contents.takes); ++sample) {
        const Path offsets = body.offsets(betas_of(betas, pose, sample, contents.takes[sample].frames));
        pose.root_offsets.push_back(offsets.front());
        add_sample(contents, pose, skeleton, offsets);
    }
    contents.facts = {
        {"kind", "smpl"}, {"skeleton", "SMPL"}, {"rest_joints", has_model ? "model" : "built-in estimate"}};
    if (has_model) {
        contents.facts.push_back({"smpl_model", options.smpl_model.filename().string()});
    }
    return std::make_unique<RotationDocument>(std::move(contents), std::move(pose));
}

/// Most joints of a pose turn little, so the largest part of their quaternions is w.
RotationForm form_of_pose(const NpyArray& array, const std::string& key) {
    const std::size_t width = array.shape().empty() ? 0 : array.shape().back();
    if (width != 4) {
        const bool are_matrices = array.shape().size() > 2 && array.shape()[array.shape().size() - 2] == 3;
        return are_matrices ? RotationForm::matrix : RotationForm::axis_angle;
    }
    Eigen::Vector4d sums = Eigen::Vector4d::Zero();
    for (std::size_t index = 0; index < array.size(); ++index) {
        sums[static_cast<int>(index % 4)] += is_sound(array.at(index)) ? square(array.at(index)) : 0;
    }
    const bool is_named = key.ends_with("wxyz") || key.ends_with("xyzw");
    if (!is_named && std::max(sums[0], sums[3]) < 0.75 * sums.sum()) {
        throw Error(array.name() +
                    ": the order of its quaternions is unclear; in Python give quaternions=\"wxyz\" or "
                    "\"xyzw\", and in a file name the key 'rotations_wxyz' or 'rotations_xyzw'");
    }
    return (is_named ? key.ends_with("wxyz") : sums[0] > sums[3]) ? RotationForm::wxyz : RotationForm::xyzw;
}

std::unique_ptr<Document> open_pose(Contents contents, const std::string& key, const ArrayOptions& options) {
    ArrayFile& file = *contents.file;
    NpyArray& rotations = *file.find({key});
    const NpyArray& offsets = *file.find({"offsets"});
    Pose pose(*file.find({"root"}));
    const int joints = count(options.parents);
    auto [skeleton, columns] =
        skeleton_of(described_order(options, joints, file.path().string()), {}, file.path().string());
    const RotationForm form = form_of_pose(rotations, key);
    const std::size_t width = form == RotationForm::matrix ? 9 : form == RotationForm::axis_angle ? 3 : 4;
    if (offsets.size() != 3 * columns.size() || rotations.size() != pose.samples * pose.frames * joints * width ||
        std::ranges::count(skeleton.joints, no_joint, &Joint::parent) != 1) {
        throw Error(file.path().string() + ": rotations " + shape_text(rotations.shape()) + ", offsets " +
                    shape_text(offsets.shape()) + " and root " + shape_text(pose.root->shape()) + " do not fit " +
                    std::to_string(joints) +
                    " parents; they must be (T, J, 3 or 4 or 3, 3), (J, 3) and (T, 3), with one root");
    }
    pose.add(&rotations, form, 0, joints);
    pose.columns = columns;
    contents.add_takes(pose.samples, pose.frames, joints, JointOrder().usual_fps);
    pose.root_offsets.assign(pose.samples, Vec3::Zero());
    const Path rest = tabulate<Vec3>(joints, [&](int joint) { return vector_at(offsets, 3 * joint); });
    while (contents.skeletons.size() < pose.samples) {
        add_sample(contents, pose, skeleton, rest);
    }
    contents.facts = {{"kind", "pose"}, {"skeleton", "given"}};
    return std::make_unique<RotationDocument>(std::move(contents), std::move(pose));
}

}  // namespace

std::unique_ptr<Document> open_rotations(Contents contents, const ArrayOptions& options) {
    const ArrayFile& file = *contents.file;
    const auto key = file.key_among({"rotations", "rotations_wxyz", "rotations_xyzw"});
    const bool is_pose = key && file.key_among({"offsets"}) && file.key_among({"root"}) && !options.parents.empty();
    if (!is_pose && !file.key_among({"poses", "smpl_poses", "pose_body", "body_pose"})) {
        return nullptr;
    }
    if (const auto positions = file.key_among(position_keys)) {
        contents.warnings.push_back({"stale_array", "the rotations are what is cleaned, and " + excerpt(*positions) +
                                                        " is left as it is; compute it again from them"});
    }
    return is_pose ? open_pose(std::move(contents), *key, options) : open_smpl(std::move(contents), options);
}

}  // namespace footplant::arrays
