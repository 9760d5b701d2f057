// The same rig in other guises: renamed, in other units and axes, under a wrapper, beside another.

#include "footplant/core/rig/find_rig.h"
#include "support/rigs.h"

namespace footplant::test {
namespace {

void shift_joints(Character& character, int by) {
    std::vector<int*> joints = {&character.pelvis, &character.root};
    for (Arm& arm : character.arms) {
        joints.push_back(&arm.ankle);
    }
    for (Leg& leg : character.legs) {
        joints.insert(joints.end(), {&leg.hip, &leg.knee, &leg.ankle, &leg.toe});
        for (int& marker : leg.markers) {
            joints.push_back(&marker);
        }
    }
    for (int* joint : joints) {
        *joint += *joint == no_joint ? 0 : by;
    }
}

void transform_truth(Rig& truth, const Transform& change) {
    const Vec3 up =
        change.rotation * change.scale.cwiseProduct(sign_of(truth.up) * Vec3::Unit(coordinate_of(truth.up)));
    int coordinate = 0;
    const double size = up.cwiseAbs().maxCoeff(&coordinate) > 0 ? up.norm() : 1;
    truth.up = axis_along(coordinate, up[coordinate] > 0);
    for (Character& character : truth.characters) {
        character.leg_length *= size;
        character.scale /= size;
    }
}

template <typename Value>
Channel<Value> picked(const Channel<Value>& channel, const std::vector<int>& frames) {
    Channel<Value> result;
    for (const int frame : frames) {
        result.values.push_back(channel[frame]);
    }
    return result;
}

}  // namespace

Skeleton without_names(Skeleton skeleton) {
    for (int joint = 0; joint < skeleton.size(); ++joint) {
        skeleton.joints[joint].name = std::to_string(joint);
    }
    return skeleton;
}

TestRig transformed(TestRig rig, const Transform& change, bool turn_rest) {
    for (int index = 0; index < rig.skeleton.size(); ++index) {
        Joint& joint = rig.skeleton.joints[index];
        Track& track = rig.clip.tracks[index];
        const bool is_root = joint.parent == no_joint;
        joint.rest.translation *= change.scale.x();
        for (Vec3& translation : track.translation.values) {
            translation *= change.scale.x();
            translation = is_root ? Vec3(change.translation + change.rotation * translation) : translation;
        }
        for (Quat& rotation : track.rotation.values) {
            rotation = is_root ? Quat(change.rotation * rotation) : rotation;
        }
        if (is_root && turn_rest) {
            joint.rest.translation = change.translation + change.rotation * joint.rest.translation;
            joint.rest.rotation = change.rotation * joint.rest.rotation;
        }
    }
    transform_truth(rig.truth, change);
    return rig;
}

TestRig wrapped(const TestRig& rig, const Transform& wrapper) {
    TestRig result{.name = rig.name};
    result.skeleton.joints = {{.name = "Scene", .rest = wrapper, .can_translate = {}, .rotation_channels = 0}};
    result.clip = {rig.clip.times, {Track::constant(wrapper)}};
    result.truth.up = rig.truth.up;
    result = together(result, rig);
    for (int joint = 1; joint < result.skeleton.size(); ++joint) {
        int& parent = result.skeleton.joints[joint].parent;
        parent = parent == no_joint ? 0 : parent;
    }
    transform_truth(result.truth, wrapper);
    return result;
}

TestRig together(TestRig first, const TestRig& second) {
    const int offset = first.skeleton.size();
    for (Joint joint : second.skeleton.joints) {
        joint.parent += joint.parent == no_joint ? 0 : offset;
        first.skeleton.joints.push_back(joint);
    }
    first.clip.tracks.insert(first.clip.tracks.end(), second.clip.tracks.begin(), second.clip.tracks.end());
    first.planted.insert(first.planted.end(), second.planted.begin(), second.planted.end());
    for (Character character : second.truth.characters) {
        shift_joints(character, offset);
        first.truth.characters.push_back(character);
    }
    return first;
}

Clip at_frames(const Clip& clip, const std::vector<int>& frames) {
    Clip samples{.times = picked(Channel<double>{clip.times}, frames).values};
    for (const Track& track : clip.tracks) {
        samples.tracks.push_back(
            {picked(track.translation, frames), picked(track.rotation, frames), picked(track.scale, frames)});
    }
    return samples;
}

Clip rig_samples(const Clip& clip) {
    return at_frames(clip, rig_sample_frames(clip.frames()));
}

}  // namespace footplant::test
