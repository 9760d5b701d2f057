#include "footplant/core/analysis/take.h"

#include "footplant/core/analysis/segments.h"

namespace footplant {
namespace {

int arm_stride(const TakeInfo& info, const TakeOptions& options) {
    constexpr double arm_rate = 15;
    const double fps = options.fps.value_or(info.fps);
    return is_usable_rate(fps) ? frames_in(1 / arm_rate, 1 / fps) : 1;
}

/// Splines through the arms at `arm_frames`, carried by the pelvis that `clip` and `edits` give.
std::vector<ArmPath> sketched_arms(const Take& take, const Clip& clip, FrameRange frames,
                                   const std::vector<TrackEdit>& edits) {
    const std::vector<int> samples = arm_frames(take.info, take.options);
    Clip carriers{clip.times, std::vector<Track>(clip.tracks.size())};
    const std::vector<int> above = take.model.skeleton().with_ancestors({take.model.character().pelvis});
    std::ranges::for_each(above, [&](int joint) { carriers.tracks[joint] = clip.tracks[joint]; });
    carriers = sampled(carriers, samples, edits);
    Clip sparse = take.arms;
    std::ranges::for_each(above, [&](int joint) { sparse.tracks[joint] = std::move(carriers.tracks[joint]); });

    std::vector<ArmPath> arms = take.model.arms_of(sparse);
    const int stride = arm_stride(take.info, take.options);
    // The last sample may be nearer than a stride.
    const int before_last = std::max(count(samples) - 2, 0);
    const auto position = [&](double frame) {
        const double past = frame - samples[before_last];
        return past > 0 ? before_last + past / (samples.back() - samples[before_last]) : frame / stride;
    };
    for (ArmPath& arm : arms) {
        for (Path* path : {&arm.shoulder, &arm.elbow, &arm.wrist}) {
            *path = tabulate<Vec3>(frames.size(), [&](int i) { return spline_at(*path, position(frames.start + i)); });
        }
    }
    return arms;
}

}  // namespace

std::vector<int> arm_frames(const TakeInfo& info, const TakeOptions& options) {
    const int stride = arm_stride(info, options);
    const int last = info.frames - 1;
    return tabulate<int>((last + stride - 1) / stride + 1, [&](int i) { return std::min(i * stride, last); });
}

Body body_of(const Take& take) {
    const double fps = take.options.fps.value_or(take.info.fps);
    const bool is_placeholder = !take.options.fps && fps > 0 && fps < lowest_believed_fps;
    if (!is_usable_rate(fps) && !is_placeholder && take.info.frames >= shortest_segment) {
        throw Error(take.place + "it has no usable frame rate; give one with --fps");
    }
    Body body = take.model.body_of(take.clip, is_usable_rate(fps) ? 1 / fps : 1);
    body.arms = sketched_arms(take, take.clip, {0, body.frames()}, {});
    if (body.is_robot()) {
        take.model.add_mass_and_underside(take.clip, body);
    }
    return body;
}

std::vector<ArmPath> arms_of(const Take& take, const Clip& clip, FrameRange frames,
                             const std::vector<TrackEdit>& edits) {
    if (take.options.limbs == Limbs::legs) {
        return sketched_arms(take, clip, frames, edits);
    }
    return take.model.arms_of(
        sampled(clip, tabulate<int>(frames.size(), [&](int i) { return frames.start + i; }), edits));
}

}  // namespace footplant
