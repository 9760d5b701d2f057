#include "footplant/core/motion/edits.h"

namespace footplant {
namespace {

template <typename Value, typename Combine>
void change_channel(Channel<Value>& channel, const std::vector<Value>& changes, Combine combine) {
    if (changes.empty()) {
        return;
    }
    channel.values.resize(changes.size(), Value(channel.values.front()));
    for (std::size_t frame = 0; frame < changes.size(); ++frame) {
        channel.values[frame] = combine(changes[frame], channel.values[frame]);
    }
}

}  // namespace

Clip with_edits(Clip clip, const std::vector<TrackEdit>& tracks) {
    for (const TrackEdit& edit : tracks) {
        Track& track = clip.tracks[edit.joint];
        change_channel(track.translation, edit.shift,
                       [](const Vec3& shift, const Vec3& old) -> Vec3 { return old + shift; });
        change_channel(track.rotation, edit.turn, [](const Quat& turn, const Quat& old) { return turn * old; });
    }
    return clip;
}

}  // namespace footplant
