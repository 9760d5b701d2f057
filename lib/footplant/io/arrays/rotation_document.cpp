// Motion as a rotation for each joint and a path for the root: SMPL parameters, or a pose on any skeleton.

#include "footplant/io/arrays/array_document.h"
#include "footplant/io/arrays/joint_orders.h"
#include "footplant/io/arrays/rotation_forms.h"
#include "footplant/io/arrays/smpl_body.h"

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
        root_offsets.assign(samples, Vec3::Zero());
    }

    [[nodiscard]] std::size_t rows() const { return samples * frames; }

    void add(NpyArray& array, RotationForm form, int first, int end) {
        blocks.push_back({RotationArray(array, form, rows(), end - first), first, end});
    }

    void bridge(Contents& contents) const {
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

    /// Throws Error unless the first `length` frames of `sample` can be read, and are more than zeros.
    void check(int sample, int length) const {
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

private:
    void write(const TakeEdits& take) override {
        for (const TrackEdit& edit : take.tracks) {
            write(take.take * pose_.frames, edit);
        }
    }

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
Skeleton skeleton_of_sample(const Pose& pose, int sample, Skeleton skeleton, const Path& offsets) {
    for (int joint = 1; joint < skeleton.size(); ++joint) {
        skeleton.joints[joint].rest.translation = offsets[pose.columns[joint]];
        skeleton.joints[joint].can_translate.fill(false);
    }
    skeleton.joints.front().rest = {pose.position(sample, 0), pose.rotation(sample * pose.frames, 0)};
    return skeleton;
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
    for (const auto& [array, first] : {std::pair{whole, 0}, {body, 1}}) {
        if (array != nullptr) {
            pose.add(*array, form_of_smpl_body(*array, pose.rows(), first), first, joints);
        }
    }
    if (root != nullptr) {
        pose.add(*root, form_of_smpl_root(*root, pose.rows(), pose.blocks.back().rotations.form()), 0, 1);
    }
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
    auto [skeleton, columns, loose] = skeleton_of(smpl_order(), {}, "");
    Pose pose = smpl_pose(file, *translations, skeleton.size());
    pose.columns = columns;
    contents.add_takes(pose.samples, pose.frames, columns.size(), file.key_among({"smpl_poses"}) ? 60 : 30);
    pose.bridge(contents);
    const bool has_model = !options.smpl_model.empty();
    const NpyArray* betas = has_model ? file.find({"betas", "smpl_betas"}) : nullptr;
    contents.set_aside_bad_samples([&](int sample, int length) {
        pose.check(sample, length);
        betas_of(betas, pose, sample, length);
    });
    const std::vector<int> usable = usable_takes(contents.takes);
    const SmplBody body = has_model ? SmplBody(contents.open_companion(options.smpl_model),
                                               count(betas_of(betas, pose, usable.front(), 1)))
                                    : SmplBody();
    for (const int sample : usable) {
        const Path offsets = body.offsets(betas_of(betas, pose, sample, contents.takes[sample].frames));
        pose.root_offsets[sample] = offsets.front();
        contents.skeletons[sample] = skeleton_of_sample(pose, sample, skeleton, offsets);
    }
    contents.facts = {
        {"kind", "smpl"}, {"skeleton", "SMPL"}, {"rest_joints", has_model ? "model" : "built-in estimate"}};
    if (has_model) {
        contents.facts.push_back({"smpl_model", options.smpl_model.filename().string()});
    }
    return std::make_unique<RotationDocument>(std::move(contents), std::move(pose));
}

RotationForm::Width width_of_pose(const NpyArray& array) {
    const Shape& shape = array.shape();
    const std::size_t last = shape.empty() ? 0 : shape.back();
    if (last == RotationForm::quaternion) {
        return RotationForm::quaternion;
    }
    const bool are_matrices = shape.size() > 2 && (last == RotationForm::matrix || shape[shape.size() - 2] == 3);
    return are_matrices ? RotationForm::matrix : RotationForm::axis_angle;
}

bool is_pose_w_first(const NpyArray& array, const std::string& key, std::size_t rows, int joints) {
    if (key.ends_with("wxyz") || key.ends_with("xyzw")) {
        return key.ends_with("wxyz");
    }
    const std::optional<bool> found = is_w_first(array, rows, joints);
    if (!found) {
        throw Error(array.name() +
                    ": the order of its quaternions is unclear; in Python give quaternions=\"wxyz\" or "
                    "\"xyzw\", and in a file name the key 'rotations_wxyz' or 'rotations_xyzw'");
    }
    return *found;
}

std::unique_ptr<Document> open_pose(Contents contents, const std::string& key, const ArrayOptions& options) {
    ArrayFile& file = *contents.file;
    NpyArray& rotations = *file.find({key});
    const NpyArray& offsets = *file.find({"offsets"});
    Pose pose(*file.find({"root"}));
    const int joints = count(options.parents);
    auto [skeleton, columns, loose] =
        skeleton_of(described_order(options, joints, file.path().string()), {}, file.path().string());
    RotationForm form{width_of_pose(rotations)};
    if (offsets.size() != 3 * columns.size() || rotations.size() != pose.rows() * joints * form.width ||
        std::ranges::count(skeleton.joints, no_joint, &Joint::parent) != 1) {
        throw Error(file.path().string() + ": rotations " + shape_text(rotations.shape()) + ", offsets " +
                    shape_text(offsets.shape()) + " and root " + shape_text(pose.root->shape()) + " do not fit " +
                    std::to_string(joints) +
                    " parents; they must be (T, J, 3 or 4 or 9 or 3, 3), (J, 3) and (T, 3), with one root");
    }
    form.is_w_first = form.width == RotationForm::quaternion && is_pose_w_first(rotations, key, pose.rows(), joints);
    pose.add(rotations, form, 0, joints);
    pose.columns = columns;
    contents.add_takes(pose.samples, pose.frames, joints, JointOrder().usual_fps);
    pose.bridge(contents);
    contents.set_aside_bad_samples([&](int sample, int length) { pose.check(sample, length); });
    const Path rest = tabulate<Vec3>(joints, [&](int joint) { return vector_at(offsets, 3 * joint); });
    for (const int sample : usable_takes(contents.takes)) {
        contents.skeletons[sample] = skeleton_of_sample(pose, sample, skeleton, rest);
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
    return is_pose ? open_pose(std::move(contents), *key, options) : open_smpl(std::move(contents), options);
}

}  // namespace footplant::arrays
