// The parameters of SMPL, SMPL-H and SMPL-X, and the body that they are cleaned on.

#include "footplant/io/arrays/joint_orders.h"
#include "footplant/io/arrays/rotation_forms.h"
#include "footplant/io/arrays/smpl_body.h"
#include "footplant/io/arrays/stored_joints.h"

namespace footplant::arrays {
namespace {

class SmplDocument : public RotationDocument {
public:
    SmplDocument(Contents contents, Pose pose, std::vector<StoredJoints> joints)
        : RotationDocument(std::move(contents), std::move(pose)), joints_(std::move(joints)) {}

protected:
    void write(const TakeEdits& take) override {
        const auto before = tabulate<std::vector<SmplFrame>>(
            count(joints_), [&](int i) { return joints_[i].posed(pose(), take.take, takes()[take.take].frames); });
        RotationDocument::write(take);
        for (int i = 0; i < count(joints_); ++i) {
            joints_[i].follow(pose(), take.take, before[i]);
        }
    }

private:
    std::vector<StoredJoints> joints_;
};

/// The mean of the rows that belong to `sample`. They may be one for all, one a sample or one a frame.
Signal betas_of(const NdArray* betas, const Pose& pose, int sample, int length) {
    if (betas == nullptr || betas->size() == 0) {
        return {};
    }
    const std::size_t width = betas->shape().empty() ? 1 : betas->shape().back();
    const std::size_t rows = betas->size() / width;
    const std::size_t own_rows = rows == pose.samples * pose.frames ? length : 1;
    const std::size_t first = rows % pose.samples == 0 ? rows / pose.samples * sample * width : 0;
    Signal mean(width);
    for (std::size_t index = first; index < first + own_rows * width; ++index) {
        mean[index % width] += number_at(*betas, index) / static_cast<double>(own_rows);
    }
    return mean;
}

NdArray& translations_of(ArrayFile& file) {
    NdArray* translations = file.find({"trans", "transl", "smpl_trans"});
    if (translations == nullptr) {
        throw Error(file.path().string() + ": its SMPL parameters have no path in the world; save that as 'trans'");
    }
    return *translations;
}

Pose smpl_pose(const Contents& contents, const std::vector<int>& columns) {
    ArrayFile& file = *contents.file;
    Pose pose(translations_of(file), contents, columns);
    NdArray* whole = file.find({"poses", "smpl_poses"});
    NdArray* root = file.find({"root_orient", "global_orient"});
    NdArray* body = file.find({"pose_body", "body_pose"});
    if (whole == nullptr && (root == nullptr || body == nullptr)) {
        throw Error(file.path().string() +
                    ": its SMPL parameters lack the root's rotation; save it as 'global_orient'");
    }
    for (const auto& [array, first] : {std::pair{whole, 0}, {body, 1}}) {
        if (array != nullptr) {
            pose.add(*array, form_of_smpl_body(*array, pose.rows(), first), first, smpl_joints);
        }
    }
    if (root != nullptr) {
        pose.add(*root, form_of_smpl_root(*root, pose.rows(), pose.blocks.back().rotations.form()), 0, 1);
    }
    if (const NdArray* scaling = file.find({"smpl_scaling"})) {
        if (scaling->size() != 1 ||
            !(scaling->at(0) > 0 && is_valid_number(scaling->at(0)) && is_valid_number(1 / scaling->at(0)))) {
            throw Error(scaling->name() + ": it must be one number above 0");
        }
        pose.root_scale = 1 / scaling->at(0);
    }
    return pose;
}

/// Only SMPL-X has a face. A body that is given apart from its root has SMPL's two hands in it, or else is SMPL-X's.
SmplType type_by_keys(const ArrayFile& file, const Pose& pose) {
    constexpr std::size_t smplx_joints = 55;
    const auto& [rotations, first, end] = pose.blocks.front();
    const bool is_smplx =
        file.key_among({"jaw_pose", "pose_jaw", "leye_pose", "pose_eye", "expression", "expressions"}) ||
        rotations.joints() + first == smplx_joints || (first == 1 && rotations.joints() + first == smpl_joints);
    return is_smplx ? SmplType::smplx : SmplType::smpl;
}

/// Those that fit the parameters of some take. Any that cannot follow in every take is stale.
std::vector<StoredJoints> stored_joints(Contents& contents, const Pose& pose, const Path& usual) {
    const std::vector<int> usable = usable_takes(contents.takes);
    std::vector<StoredJoints> found;
    for (const char* key : {"joints", "smpl_joints", "smplx_joints", "posed_joints", "joints3d", "joints_world",
                            "keypoints3d", "positions", "full_pose", "Jtr"}) {
        const std::optional<Shape> shape = contents.file->shape_of_floats(key);
        if (!shape || !StoredJoints::could_be(*shape, pose)) {
            continue;
        }
        StoredJoints joints(*contents.file->find({key}), pose, contents, usual);
        const auto misfits = std::ranges::count_if(usable, [&](int sample) { return joints.offsets(sample).empty(); });
        if (misfits > 0) {
            contents.stale_keys.emplace_back(key);
        }
        if (misfits < count(usable)) {
            found.push_back(std::move(joints));
        }
    }
    return found;
}

/// From positions at rest: (J, 3), or those for each sample.
Path given_offsets(const NdArray& rest, std::size_t samples, int sample) {
    const Shape& shape = rest.shape();
    const std::size_t bodies = shape.size() == 3 ? shape.front() : 1;
    if (shape.size() < 2 || shape.size() > 3 || shape.back() != 3 || shape[shape.size() - 2] < smpl_joints ||
        (bodies != 1 && bodies != samples)) {
        throw Error(rest.name() + ": the shape " + shape_text(shape) +
                    " is not that of a body at rest; give the positions of at least 22 joints, as (J, 3), or for each "
                    "sample as (N, J, 3)");
    }
    const std::size_t first = sample % bodies * (rest.size() / bodies);
    return offsets_of(tabulate<Vec3>(smpl_joints, [&](int joint) { return vector_at(rest, first + 3 * joint); }));
}

/// Those that a body has without a model: given, fitted to the stored joints, or else the built-in ones.
Path offsets_without_model(const NdArray* given, const std::vector<StoredJoints>& joints, const Path& built_in,
                           const Pose& pose, int sample) {
    if (given != nullptr) {
        return given_offsets(*given, pose.samples, sample);
    }
    return joints.empty() || joints.front().offsets(sample).empty() ? built_in : joints.front().offsets(sample);
}

}  // namespace

std::unique_ptr<Document> open_smpl(Contents contents, const ArrayOptions& options) {
    // EDGE (Tseng et al. 2023) has the keys of AIST++ and its joints beside them, at half the rate.
    const bool is_aist = contents.file->key_among({"smpl_poses"}) && !contents.file->key_among({"full_pose"});
    add_takes_of_path(contents, translations_of(*contents.file), smpl_joints, is_aist ? 60 : 30);
    contents.facts = {{"kind", "smpl"}};
    return open_smpl_takes(std::move(contents), options);
}

std::unique_ptr<Document> open_smpl_takes(Contents contents, const ArrayOptions& options) {
    ArrayFile& file = *contents.file;
    const auto [skeleton, columns, loose] = skeleton_of(smpl_order(), {}, "");
    Pose pose = smpl_pose(contents, columns);
    pose.bridge(contents);
    const NdArray* given = file.find({"rest_joints"});
    const bool has_model = !options.smpl_model.empty();
    const NdArray* betas = has_model ? file.find({"betas", "smpl_betas"}) : nullptr;
    contents.mark_bad_samples([&](int sample, int length) {
        pose.check(sample, length);
        betas_of(betas, pose, sample, length);
    });
    const std::vector<int> usable = usable_takes(contents.takes);
    const SmplType type = options.smpl_type == SmplType::automatic ? type_by_keys(file, pose) : options.smpl_type;
    const Path built_in = SmplBody(type).offsets({});
    const SmplBody* model =
        has_model ? &contents.companions->body(options.smpl_model, count(betas_of(betas, pose, usable.front(), 1)))
                  : nullptr;
    std::vector<StoredJoints> joints = stored_joints(contents, pose, built_in);
    for (const int sample : usable) {
        const Path offsets = has_model ? model->offsets(betas_of(betas, pose, sample, contents.takes[sample].frames))
                                       : offsets_without_model(given, joints, built_in, pose, sample);
        pose.root_offsets[sample] = offsets.front();
        contents.skeletons[sample] = pose.skeleton_of_sample(sample, skeleton, offsets);
    }
    const char* without_model = given != nullptr ? "given" : joints.empty() ? "built-in estimate" : "the file's joints";
    contents.facts.push_back({"skeleton", type == SmplType::smplx ? "SMPL-X" : "SMPL"});
    contents.facts.push_back({"rest_joints", has_model ? "model" : without_model});
    if (has_model) {
        contents.facts.push_back({"smpl_model", options.smpl_model.filename().string()});
    }
    return std::make_unique<SmplDocument>(std::move(contents), std::move(pose), std::move(joints));
}

}  // namespace footplant::arrays
