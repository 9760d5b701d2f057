#include "footplant/io/fbx/inherit.h"

#include <algorithm>

namespace footplant::fbx {
namespace {

/// Scales that differ by less than this share are the same: files hold them as floats.
constexpr double scale_noise = 1e-5;

bool is_even(const Vec3& scale) {
    return scale.maxCoeff() - scale.minCoeff() <= scale_noise * scale.cwiseAbs().maxCoeff();
}

bool is_one(const Vec3& scale) {
    return (scale.array() - 1).abs().maxCoeff() <= scale_noise;
}

/// How the children of a joint take its scale.
struct Heirs {
    bool unsheared = false;      ///< Some child takes it along its own axes, or not at all.
    bool without_scale = false;  ///< Some child does not take it.
};

std::vector<Heirs> find_heirs(const Scene& scene) {
    std::vector<Heirs> heirs(scene.models.size());
    for (int joint = 0; joint < scene.skeleton.size(); ++joint) {
        if (const int parent = scene.skeleton[joint].parent; parent != no_joint) {
            heirs[parent].unsheared |= scene.models[joint].inherit != Inherit::plain;
            heirs[parent].without_scale |= scene.models[joint].inherit == Inherit::but_for_parent;
        }
    }
    return heirs;
}

/// A joint at one frame.
struct Frame {
    Mat3 rotation = Mat3::Identity();  ///< The product of the rotations from the root down.
    Mat3 basis = Mat3::Identity();     ///< As FBX has it.
    Mat3 folded = Mat3::Identity();    ///< As the plain product of the new tracks has it.
    Vec3 own_scale = Vec3::Ones();
};

Mat3 inverse_or_identity(const Mat3& matrix) {
    const Mat3 inverse = matrix.inverse();
    return inverse.allFinite() ? inverse : Mat3::Identity();
}

Mat3 inherited_basis(const Frame& parent, const Mat3& turn, Inherit inherit) {
    if (inherit == Inherit::plain) {
        return parent.basis * turn;
    }
    Vec3 scale = (parent.rotation.transpose() * parent.basis).diagonal();
    if (inherit == Inherit::but_for_parent) {
        scale = (parent.own_scale.array() == 0).select(1, scale.cwiseQuotient(parent.own_scale));
    }
    return parent.rotation * turn * scale.asDiagonal();
}

/// The scale of the two axes that a stretch leaves alone.
double middle_of(const Vec3& scale) {
    const double middle = scale.sum() - scale.minCoeff() - scale.maxCoeff();
    return middle == 0 ? 1 : middle;
}

}  // namespace

bool needs_folding(const Scene& scene, const std::vector<int>& joints, const std::vector<Track>& tracks) {
    std::vector<Heirs> heirs;
    std::vector<bool> uneven(scene.models.size());
    for (const int joint : joints) {
        const std::vector<Vec3>& scales = tracks[joint].scale.values;
        const int parent = scene.skeleton[joint].parent;
        const bool scaled = !std::ranges::all_of(scales, is_one);
        uneven[joint] = (parent != no_joint && uneven[parent]) || (scaled && !std::ranges::all_of(scales, is_even));
        if (scaled && heirs.empty()) {
            heirs = find_heirs(scene);
        }
        if ((scaled && heirs[joint].without_scale) || (uneven[joint] && heirs[joint].unsheared)) {
            return true;
        }
    }
    return false;
}

std::vector<std::vector<Mat3>> fold_inheritance(const Scene& scene, const std::vector<int>& joints, int frames,
                                                std::vector<Track>& tracks) {
    const std::vector<Heirs> heirs = find_heirs(scene);
    std::vector<std::vector<Mat3>> to_stored(tracks.size());
    for (const int joint : joints) {
        tracks[joint].translation.values.resize(frames, Vec3(tracks[joint].translation[0]));
        tracks[joint].scale.values.resize(frames, Vec3(tracks[joint].scale[0]));
        to_stored[joint].resize(frames);
    }
    const Frame world;
    std::vector<Frame> pose(tracks.size());
    for (int frame = 0; frame < frames; ++frame) {
        for (const int joint : joints) {
            const Frame& parent = scene.skeleton[joint].parent == no_joint ? world : pose[scene.skeleton[joint].parent];
            Vec3& translation = tracks[joint].translation.values[frame];
            Vec3& scale = tracks[joint].scale.values[frame];
            const Mat3 turn = tracks[joint].rotation[frame].toRotationMatrix();
            Frame& own = pose[joint];
            own.rotation = parent.rotation * turn;
            own.basis = inherited_basis(parent, turn, scene.models[joint].inherit) * scale.asDiagonal();
            own.own_scale = scale;

            const Mat3 from_world = inverse_or_identity(parent.folded);
            const Mat3 from_stored = from_world * parent.basis;
            to_stored[joint][frame] = inverse_or_identity(from_stored);
            translation = from_stored * translation;
            scale = (turn.transpose() * from_world * own.basis).diagonal();
            if (heirs[joint].unsheared && !is_even(scale)) {
                scale.setConstant(middle_of(scale));
            }
            own.folded = parent.folded * turn * scale.asDiagonal();
        }
    }
    return to_stored;
}

}  // namespace footplant::fbx
