#include "footplant/io/fbx/evaluate.h"

#include <algorithm>
#include <numeric>

#include "footplant/io/fbx/inherit.h"
#include "footplant/io/fbx/layers.h"
#include "footplant/io/text.h"

namespace footplant::fbx {
namespace {

/// Which parts of a joint move the essential ones.
enum class Reach : std::uint8_t { none, translation_only, all };

std::vector<Reach> find_reach(const Skeleton& skeleton, const std::vector<int>& essential) {
    std::vector<Reach> reach(skeleton.joints.size(), Reach::none);
    for (const int joint : skeleton.with_ancestors(essential)) {
        reach[joint] = Reach::translation_only;
        if (skeleton[joint].parent != no_joint) {
            reach[skeleton[joint].parent] = Reach::all;
        }
    }
    return reach;
}

[[noreturn]] void refuse_value(const Scene& scene, int joint, const std::string& what) {
    scene.tree.fail_at(scene.tree.nodes[scene.models[joint].node].begin,
                       "joint " + excerpt(scene.skeleton[joint].name) + " has a value that is not a usable number in " +
                           what + "; mend it, or export the file again");
}

Channel<Vec3> part_values(const Scene& scene, const Subject& subject, std::span<const Tick> ticks, Reach reach) {
    const Model& model = scene.models[subject.joint];
    Channel<Vec3> channel = LayeredValue(scene, subject, ticks).blended();
    for (std::size_t frame = 0; frame < channel.values.size(); ++frame) {
        Vec3& value = channel.values[frame];
        if (!is_sound(value)) {
            if (reach == Reach::all || (reach == Reach::translation_only && subject.part == translation)) {
                refuse_value(scene, subject.joint,
                             "the " + std::string(part_names[subject.part]) + " of take " +
                                 excerpt(scene.stacks[subject.stack].name) + ", at " +
                                 std::to_string(std::llround(static_cast<double>(ticks[frame]) /
                                                             scene.ticks_per_second * std::milli::den)) +
                                 " ms");
            }
            value = model.rest[subject.part];
        }
        value = model.limits[subject.part].clamp(value);
    }
    return channel;
}

Track local_track(const Scene& scene, int stack, int joint, std::span<const Tick> ticks, Reach reach) {
    const Model& model = scene.models[joint];
    if (model.is_damaged && reach != Reach::none) {
        refuse_value(scene, joint, "its rest pose");
    }
    Track track{.translation = part_values(scene, {stack, joint, translation}, ticks, reach),
                .scale = part_values(scene, {stack, joint, scaling}, ticks, reach)};
    const Channel<Vec3> angles = part_values(scene, {stack, joint, rotation}, ticks, reach);
    track.rotation.values.reserve(angles.values.size());
    for (const Vec3& frame_angles : angles.values) {
        track.rotation.values.push_back(model.orientation(frame_angles));
    }
    if (model.has_pivots) {
        std::vector<Vec3>& places = track.translation.values;
        places.resize(std::max({places.size(), angles.values.size(), track.scale.values.size()}), Vec3(places[0]));
        for (int frame = 0; frame < std::ssize(places); ++frame) {
            places[frame] += model.pivot_shift(track.rotation[frame], track.scale[frame]);
        }
    }
    return track;
}

/// Folds the inherit types of `joints` into `tracks`, if they matter.
void fold(const Scene& scene, const std::vector<int>& joints, int frames, std::vector<Track>& tracks) {
    if (!needs_folding(scene, joints, tracks)) {
        return;
    }
    fold_inheritance(scene, joints, frames, tracks);
    for (const int joint : joints) {
        for (const Channel<Vec3>* channel : {&tracks[joint].translation, &tracks[joint].scale}) {
            if (!std::ranges::all_of(channel->values, is_sound)) {
                refuse_value(scene, joint, "the scale that it inherits");
            }
        }
    }
}

}  // namespace

std::vector<Track> local_tracks(const Scene& scene, const Take& take, std::span<const Tick> ticks,
                                const std::vector<int>& joints, const std::vector<int>& essential) {
    const std::vector<Reach> reach = find_reach(scene.skeleton, essential);
    std::vector<Track> tracks(scene.models.size());
    for (const int joint : joints) {
        tracks[joint] = local_track(scene, take.stack, joint, ticks, reach[joint]);
    }
    return tracks;
}

Clip evaluate(const Scene& scene, const Take& take, const ClipRequest& request) {
    const std::vector<Tick> ticks = take.ticks(request.frames);
    const std::vector<int> joints = scene.skeleton.with_ancestors(request.joints);
    Clip clip{std::vector<double>(ticks.size()), local_tracks(scene, take, ticks, joints, request.essential)};
    std::transform(ticks.begin(), ticks.end(), clip.times.begin(),
                   [&](Tick tick) { return static_cast<double>(tick) / scene.ticks_per_second; });
    fold(scene, joints, clip.frames(), clip.tracks);
    return clip;
}

Skeleton rest_skeleton(const Scene& scene) {
    Skeleton skeleton = scene.skeleton;
    std::vector<int> joints(skeleton.joints.size());
    std::iota(joints.begin(), joints.end(), 0);
    std::vector<Track> tracks;
    tracks.reserve(joints.size());
    for (const Joint& joint : skeleton.joints) {
        tracks.push_back(Track::constant(joint.rest));
    }
    fold(scene, joints, 1, tracks);
    for (const int joint : joints) {
        skeleton.joints[joint].rest = tracks[joint][0];
    }
    return skeleton;
}

}  // namespace footplant::fbx
