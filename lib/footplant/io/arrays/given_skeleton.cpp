// A pose on any skeleton: its rotations, its root's path, and the parents and offsets of its joints.

#include "footplant/io/arrays/joint_orders.h"
#include "footplant/io/arrays/pose.h"
#include "footplant/io/arrays/rotation_forms.h"

namespace footplant::arrays {
namespace {

RotationForm::Width width_of_pose(const NdArray& array) {
    const Shape& shape = array.shape();
    const std::size_t last = shape.empty() ? 0 : shape.back();
    if (last == RotationForm::quaternion) {
        return RotationForm::quaternion;
    }
    const bool are_matrices = shape.size() > 2 && (last == RotationForm::matrix || shape[shape.size() - 2] == 3);
    return are_matrices ? RotationForm::matrix : RotationForm::axis_angle;
}

bool is_pose_w_first(const NdArray& array, const std::string& key, std::size_t rows, int joints) {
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

}  // namespace

std::unique_ptr<Document> open_pose(Contents contents, const ArrayOptions& options) {
    ArrayFile& file = *contents.file;
    const std::string key = file.key_among({"rotations", "rotations_wxyz", "rotations_xyzw"}).value_or("");
    if (key.empty() || !file.key_among({"offsets"}) || !file.key_among({"root"}) || options.parents.empty()) {
        return nullptr;
    }
    NdArray& rotations = *file.find({key});
    const NdArray& offsets = *file.find({"offsets"});
    NdArray& root = *file.find({"root"});
    const int joints = count(options.parents);
    add_takes_of_path(contents, root, joints, JointOrder().usual_fps);
    auto [skeleton, columns, loose] =
        skeleton_of(described_order(options, joints, file.path().string()), {}, file.path().string());
    Pose pose(root, contents, columns);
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
    pose.bridge(contents);
    contents.mark_bad_samples([&](int sample, int length) { pose.check(sample, length); });
    const Path rest = tabulate<Vec3>(joints, [&](int joint) { return vector_at(offsets, 3 * joint); });
    for (const int sample : usable_takes(contents.takes)) {
        contents.skeletons[sample] = pose.skeleton_of_sample(sample, skeleton, rest);
    }
    contents.facts = {{"kind", "pose"}, {"skeleton", "given"}};
    return std::make_unique<RotationDocument>(std::move(contents), std::move(pose));
}

}  // namespace footplant::arrays
