#include "footplant/core/motion/edits.h"

#include "footplant/core/motion/signal.h"

namespace footplant {
namespace {

template <typename Value, typename Combine>
void change_channel(Channel<Value>& channel, const std::vector<Value>& changes, Combine combine) {
    if (changes.empty() || channel.values.empty()) {
        return;
    }
    channel.values.resize(changes.size(), Value(channel.values.front()));
    for (std::size_t frame = 0; frame < changes.size(); ++frame) {
        channel.values[frame] = combine(changes[frame], channel.values[frame]);
    }
}

}  // namespace

void add_edit(std::vector<TrackEdit>& tracks, TrackEdit edit) {
    const auto earlier = std::ranges::find(tracks, edit.joint, &TrackEdit::joint);
    if (earlier == tracks.end()) {
        tracks.push_back(std::move(edit));
        return;
    }
    earlier->shift.resize(std::max(earlier->shift.size(), edit.shift.size()), Vec3::Zero());
    earlier->turn.resize(std::max(earlier->turn.size(), edit.turn.size()), Quat::Identity());
    std::transform(edit.shift.begin(), edit.shift.end(), earlier->shift.begin(), earlier->shift.begin(), std::plus<>());
    std::transform(edit.turn.begin(), edit.turn.end(), earlier->turn.begin(), earlier->turn.begin(),
                   std::multiplies<>());
}

Clip with_edits(Clip clip, const std::vector<TrackEdit>& tracks) {
    for (const TrackEdit& edit : tracks) {
        Track& track = clip.tracks[edit.joint];
        change_channel(track.translation, edit.shift,
                       [](const Vec3& shift, const Vec3& old) -> Vec3 { return old + shift; });
        change_channel(track.rotation, edit.turn, [](const Quat& turn, const Quat& old) { return turn * old; });
    }
    return clip;
}

Clip sampled(const Clip& clip, const std::vector<int>& frames, const std::vector<TrackEdit>& tracks) {
    const auto pick = [&]<typename Value>(const std::vector<Value>& values) {
        return tabulate<Value>(values.empty() ? 0 : count(frames), [&](int i) { return values[frames[i]]; });
    };
    return with_edits(sampled(clip, frames), tabulate<TrackEdit>(count(tracks), [&](int i) {
                          return TrackEdit{tracks[i].joint, pick(tracks[i].shift), pick(tracks[i].turn)};
                      }));
}

}  // namespace footplant
