#include "footplant/core/motion/clip.h"

#include "footplant/core/motion/signal.h"

namespace footplant {

Clip rest_clip(const Skeleton& skeleton) {
    return {{0}, tabulate<Track>(skeleton.size(), [&](int joint) { return Track::constant(skeleton[joint].rest); })};
}

Clip sampled(const Clip& clip, const std::vector<int>& frames) {
    const auto pick = [&]<typename Value>(const std::vector<Value>& values) {
        return values.size() > 1 ? tabulate<Value>(count(frames), [&](int i) { return values[frames[i]]; }) : values;
    };
    Clip part{pick(clip.times)};
    for (const Track& track : clip.tracks) {
        part.tracks.push_back(
            {{pick(track.translation.values)}, {pick(track.rotation.values)}, {pick(track.scale.values)}});
    }
    return part;
}

Clip completed(const Skeleton& skeleton, Clip clip) {
    if (clip.times.empty() || count(clip.tracks) > skeleton.size()) {
        throw Error("the clip needs a time for each frame, and at most one track for each joint");
    }
    clip.tracks.resize(skeleton.size());
    for (int joint = 0; joint < skeleton.size(); ++joint) {
        const auto require = [&](bool holds, const std::string& need) {
            if (!holds) {
                throw Error("joint " + std::to_string(joint) + " ('" + skeleton[joint].name + "') needs " + need);
            }
        };
        const auto complete = [&](auto& values, const auto& rest, const std::string& name, auto is_valid) {
            values.resize(std::max(count(values), 1), rest);
            require(count(values) == 1 || count(values) == clip.frames(), "no " + name + ", one, or one a frame");
            const auto bad = std::find_if_not(values.begin(), values.end(), is_valid);
            require(bad == values.end() && is_valid(rest), "a finite " + name + " at rest and in every frame");
        };
        require(skeleton[joint].parent >= no_joint && skeleton[joint].parent < joint, "a parent that comes before it");
        const auto is_finite = [](const Vec3& value) { return value.allFinite(); };
        const auto is_unit = [](const Quat& value) { return std::abs(value.squaredNorm() - 1) < 1e-3; };
        const Transform& rest = skeleton[joint].rest;
        complete(clip.tracks[joint].translation.values, rest.translation, "translation", is_finite);
        complete(clip.tracks[joint].rotation.values, rest.rotation, "rotation of unit length", is_unit);
        complete(clip.tracks[joint].scale.values, rest.scale, "scale", is_finite);
    }
    return clip;
}

}  // namespace footplant
