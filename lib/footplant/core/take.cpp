#include "footplant/core/take.h"

#include "footplant/core/analysis/segments.h"

namespace footplant {
namespace {

int hand_stride(double fps) {
    constexpr double hand_rate = 15;
    return is_usable_rate(fps) ? frames_in(1 / hand_rate, 1 / fps) : 1;
}

}  // namespace

std::vector<int> hand_frames(const TakeInfo& info, const TakeOptions& options) {
    const int stride = hand_stride(options.fps.value_or(info.fps));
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
    const double stride = hand_stride(fps);
    for (const int hand : take.model.character().hands) {
        const Path sparse = take.model.path_of(take.arms, hand);
        body.hands.push_back(tabulate<Vec3>(body.frames(), [&](int i) { return spline_at(sparse, i / stride); }));
    }
    return body;
}

}  // namespace footplant
