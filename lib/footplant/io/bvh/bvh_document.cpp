#include "footplant/io/reading.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "footplant/core/motion/edits.h"
#include "footplant/core/motion/spread.h"
#include "footplant/io/bvh/assimp_text.h"
#include "footplant/io/bvh/header.h"
#include "footplant/io/bvh/table.h"

namespace footplant::bvh {
namespace {

/// A ten-thousandth of a degree moves a toe by a millionth of its leg.
constexpr int angle_decimals = 4;

/// Decimals that resolve a millionth of the figure, whatever its unit.
int position_decimals(const Skeleton& skeleton) {
    constexpr int for_unit_size = 6;
    constexpr int fewest = 4;
    double longest = 0;
    for (const Joint& joint : skeleton.joints) {
        longest = std::max(longest, joint.parent == no_joint ? 0 : joint.rest.translation.norm());
    }
    return longest > 0 ? std::max(fewest, for_unit_size - static_cast<int>(std::round(std::log10(longest))))
                       : for_unit_size;
}

/// The angles nearest to `guide` that bring a joint's own channels as near to `rotation` as they can come.
Vec3 angles_within(const JointChannels& channels, const Quat& rotation, const Vec3& guide) {
    if (count_of(channels.rotation) == 1) {
        const auto axis = std::ranges::max_element(channels.rotation) - channels.rotation.begin();
        const double twist = 2 * degrees(std::atan2(rotation.coeffs()[axis], rotation.w()));
        return Vec3::Unit(axis) * nearest_angle(twist, guide[axis]);
    }
    // With two channels the missing axis is the middle one, and leaving its angle out is the best fit.
    return nearest_euler(rotation, channels.order, guide);
}

/// The values of three channels in `row`, with those of `absent` for the axes that have none.
Vec3 values_in(const std::vector<double>& row, const Columns& columns, const Vec3& absent) {
    const auto value = [&](int axis) { return columns[axis] == no_column ? absent[axis] : row[columns[axis]]; };
    return {value(0), value(1), value(2)};
}

/// Makes a channel that never changes a single value, as many in a BVH do.
template <typename Value>
void collapse(Channel<Value>& channel) {
    if (std::ranges::all_of(channel.values, [&](const Value& value) { return value == channel.values.front(); })) {
        channel.values.resize(std::min(count(channel.values), 1));
        channel.values.shrink_to_fit();
    }
}

class BvhDocument final : public Document {
public:
    BvhDocument(std::string bytes, const std::filesystem::path& path)
        : source_(std::move(bytes), path),
          header_(parse_header(source_)),
          table_(source_, index_rows(source_, header_.end, header_.width, header_.frames)),
          adds_positions_(replacing_collapses_bones()) {
        if (frames() > 0) {
            // Frame Time is rounded: 0.033333 and 0.00833 stand for 30 and 120 fps.
            constexpr double rounding = 4.5e-4;
            const double fps = header_.frame_time > 0 ? usual_rate(1 / header_.frame_time, rounding) : 0;
            takes_.push_back({.name = path.stem().string(), .fps = fps, .frames = frames()});
            bridge_gaps();
        }
    }

    [[nodiscard]] const std::filesystem::path& path() const override { return source_.path(); }
    [[nodiscard]] const Skeleton& skeleton() const override { return header_.skeleton; }
    [[nodiscard]] const std::vector<TakeInfo>& takes() const override { return takes_; }

    [[nodiscard]] std::vector<Warning> warnings() const override {
        std::vector<Warning> warnings;
        if (frames() > header_.frames) {
            warnings.push_back({.code = "extra_rows",
                                .message = "the file has " + std::to_string(frames()) + " rows, but Frames: says " +
                                           std::to_string(header_.frames) + "; all of them are used",
                                .start = header_.frames,
                                .end = frames()});
        }
        if (adds_positions_) {
            warnings.push_back({.code = "positions_added",
                                .message = "position channels are added to each OFFSET, since replacing it would "
                                           "collapse the bones; some programs will show this file as a heap"});
        }
        return warnings;
    }

    [[nodiscard]] Clip evaluate(const ClipRequest& request) const override {
        const TakeInfo& take = takes_.at(request.take);
        const std::vector<int> frames = frames_of(request, take);
        const std::vector<int> joints = skeleton().with_ancestors(request.joints);
        const std::vector<Influence> influence = influence_on(skeleton(), request.essential);
        Clip clip{.tracks = std::vector<Track>(skeleton().joints.size())};
        std::vector<int> columns;
        for (const int joint : joints) {
            clip.tracks[joint] = empty_track(joint, frames.size());
            for (const Columns* own : {&header_.channels[joint].position, &header_.channels[joint].rotation,
                                       &header_.channels[joint].scale}) {
                columns.insert(columns.end(), own->begin(), own->end());
            }
        }
        clip.times.reserve(frames.size());
        for (const int frame : frames) {
            clip.times.push_back(take.fps > 0 ? frame / take.fps : 0);
        }
        for_each_row(frames, std::move(columns), request.spread, [&](int i, const std::vector<double>& row) {
            for (const int joint : joints) {
                read_pose(frames[i], row, joint, influence[joint], clip.tracks[joint], i);
            }
        });
        for (const int joint : joints) {
            collapse(clip.tracks[joint].translation);
            collapse(clip.tracks[joint].rotation);
        }
        return clip;
    }

    [[nodiscard]] std::string assimp_blind_spot(const std::vector<int>& essential) const override {
        for (const std::string& dialect :
             {std::string(source_.is_utf16() ? "UTF-16 text" : ""), header_.dialect, table_.rows().dialect,
              std::string(frames() > header_.frames ? "more rows than Frames: says" : ""),
              std::string(header_.frame_time == 0 ? "no usable Frame Time" : ""),
              std::string(adds_positions_ ? "position channels that add to OFFSET" : "")}) {
            if (!dialect.empty()) {
                return "the file has " + dialect;
            }
        }
        for (const int joint : skeleton().with_ancestors(essential)) {
            const int positions = count_of(header_.channels[joint].position);
            if (positions > 0 && positions + skeleton()[joint].rotation_channels != 6) {
                return "joint " + excerpt(skeleton()[joint].name) + " has position channels, but not six channels";
            }
        }
        return {};
    }

    [[nodiscard]] AssimpInput assimp_input(const std::vector<int>& essential) const override {
        return assimp_part(essential, {0, frames()});
    }

    [[nodiscard]] std::vector<std::function<AssimpInput()>> assimp_parts(
        const std::vector<int>& essential) const override {
        constexpr int rows_in_part = 2048;
        std::vector<std::function<AssimpInput()>> parts;
        for (int first = 0; first < frames(); first += rows_in_part) {
            const FrameRange rows{first, std::min(first + rows_in_part, frames())};
            parts.emplace_back([this, essential, rows] { return assimp_part(essential, rows); });
        }
        return parts;
    }

    void apply(const Edits& edits) override {
        const int for_positions = position_decimals(skeleton());
        for (const TakeEdits& take : edits.takes) {
            std::vector<int> filled = tabulate<int>(count(gap_columns_), std::identity());
            std::erase_if(filled, [&](int i) {
                return std::ranges::count(take.filled, FrameRange(takes_.front().gaps[i])) == 0;
            });
            std::map<int, int> decimals;
            for (const int gap : filled) {
                decimals[gap_columns_[gap]] = std::max(angle_decimals, for_positions);
            }
            std::ranges::for_each(take.tracks,
                                  [&](const TrackEdit& edit) { add_columns(edit, for_positions, decimals); });
            table_.open_columns(decimals);
            std::ranges::for_each(filled, [&](int gap) { table_.fill(gap_columns_[gap], takes_.front().gaps[gap]); });
            const auto keys = std::views::keys(decimals);
            for_each_row(frames_of({}, takes_.front()), {keys.begin(), keys.end()}, edits.spread,
                         [&](int frame, const std::vector<double>& row) {
                             for (const TrackEdit& edit : take.tracks) {
                                 apply_at(frame, row, edit);
                             }
                         });
            table_.spell_changes(edits.spread);
        }
    }

    [[nodiscard]] std::vector<OutputFile> outputs(const std::filesystem::path& target) const override {
        return {{target, [this](const ByteSink& sink) { table_.write(sink); }}};
    }

private:
    [[nodiscard]] int frames() const { return table_.rows().frames; }

    void bridge_gaps() {
        for (int joint = 0; joint < skeleton().size(); ++joint) {
            const JointChannels& channels = header_.channels[joint];
            for (const Columns* columns : {&channels.position, &channels.rotation, &channels.scale}) {
                for (const int column : *columns) {
                    // An angle that has come round is no nearer by the way between.
                    const double widest_join = columns == &channels.rotation ? 180 : INFINITY;
                    for (const FrameRange gap : table_.rows().columns_with_gaps.contains(column)
                                                    ? table_.bridge(column, widest_join)
                                                    : std::vector<FrameRange>()) {
                        takes_.front().gaps.push_back({gap, joint});
                        gap_columns_.push_back(column);
                    }
                }
            }
        }
    }

    [[nodiscard]] AssimpInput assimp_part(const std::vector<int>& essential, FrameRange rows) const {
        AssimpInput input{
            .extension = "bvh",
            .rebuilt = text_for_assimp(source_, header_, table_.rows(), skeleton().with_ancestors(essential), rows),
            .takes = {AssimpTake{.frames = rows}}};
        for (const Joint& joint : skeleton().joints) {
            input.node_names.push_back(joint.is_end_site ? "EndSite_" + skeleton()[joint.parent].name : joint.name);
        }
        return input;
    }

    /// Calls `visit(i, row)` for each of `frames`. `row` is by column, and has the values of `columns`.
    template <typename Visit>
    void for_each_row(const std::vector<int>& frames, std::vector<int> columns, const Spread& spread,
                      const Visit& visit) const {
        std::erase(columns, no_column);
        std::ranges::sort(columns);
        spread_frames({0, count(frames)}, spread, [&](FrameRange own) {
            Cursor cursor = table_.cursor();
            std::vector<double> row(header_.width);
            for (int i = own.start; i < own.end; ++i) {
                cursor.prefetch_row(frames[std::min(i + 2, own.end - 1)], columns);
                table_.read(frames[i], columns, cursor, row);
                visit(i, row);
            }
        });
    }

    /// Most programs let a position channel replace OFFSET, but some exporters mean it to be added.
    [[nodiscard]] bool replacing_collapses_bones() const {
        constexpr double collapsed_share = 0.25;
        int bones = 0;
        int collapsed = 0;
        Cursor cursor = table_.cursor();
        const auto middle = tabulate<double>(frames() > 0 ? header_.width : 0,
                                             [&](int column) { return table_.value(frames() / 2, column, cursor); });
        for (int joint = 0; joint < skeleton().size() && frames() > 0; ++joint) {
            const Vec3& offset = skeleton()[joint].rest.translation;
            const Columns& columns = header_.channels[joint].position;
            if (skeleton()[joint].parent != no_joint && columns != no_columns && !offset.isZero()) {
                ++bones;
                const double length = values_in(middle, columns, offset).norm();
                collapsed += length < collapsed_share * offset.norm() ? 1 : 0;
            }
        }
        // A lone joint may be hips that pass near the origin under a wrapper root.
        return collapsed > 1 && 2 * collapsed > bones;
    }

    /// Constant at rest where the joint has no channels, and otherwise with room for `frames`.
    [[nodiscard]] Track empty_track(int joint, std::size_t frames) const {
        Track track = Track::constant(skeleton()[joint].rest);
        const auto make_room = [frames](auto& channel, const Columns& columns) {
            if (columns != no_columns) {
                channel.values.resize(frames);
            }
        };
        make_room(track.translation, header_.channels[joint].position);
        make_room(track.rotation, header_.channels[joint].rotation);
        make_room(track.scale, header_.channels[joint].scale);
        return track;
    }

    /// Into value `i` of `track`.
    void read_pose(int frame, const std::vector<double>& row, int joint, const Influence& influence, Track& track,
                   int i) const {
        const JointChannels& channels = header_.channels[joint];
        const auto usable = [&](const Columns& columns, const Vec3& rest, bool matters) -> Vec3 {
            Vec3 read = values_in(row, columns, rest);
            if (std::isnan(read.sum())) {
                if (matters) {
                    fail_on_value(frame, row, joint, columns);
                }
                read = rest;
            }
            return read;
        };
        if (count_of(channels.position) > 0) {
            const Vec3& offset = skeleton()[joint].rest.translation;
            track.translation.values[i] =
                adds_positions_ ? offset + usable(channels.position, Vec3::Zero(), influence.by_translation)
                                : usable(channels.position, offset, influence.by_translation);
        }
        if (count_of(channels.rotation) > 0) {
            track.rotation.values[i] =
                from_euler(usable(channels.rotation, Vec3::Zero(), influence.by_rotation), channels.order);
        }
        if (count_of(channels.scale) > 0) {
            track.scale.values[i] = usable(channels.scale, Vec3::Ones(), influence.by_rotation);
        }
    }

    [[noreturn]] void fail_on_value(int frame, const std::vector<double>& row, int joint,
                                    const Columns& columns) const {
        const int column = *std::ranges::find_if(
            columns, [&](int candidate) { return candidate != no_column && std::isnan(row[candidate]); });
        const char* const text = table_.cursor().seek(frame, column);
        source_.fail(text - source_.text().data(), "joint " + excerpt(skeleton()[joint].name) + " has the value " +
                                                       excerpt({text, scan_number(text).end}) + " at frame " +
                                                       std::to_string(frame) +
                                                       ", so the legs cannot be placed; give it a usable value");
    }

    /// Those that `edit` changes, with the least decimals that each needs.
    void add_columns(const TrackEdit& edit, int for_positions, std::map<int, int>& decimals) const {
        const JointChannels& channels = header_.channels.at(edit.joint);
        for (int axis = 0; axis < 3; ++axis) {
            if (!edit.shift.empty() && channels.position[axis] != no_column) {
                decimals.emplace(channels.position[axis], for_positions);
            }
            if (!edit.turn.empty() && channels.rotation[axis] != no_column) {
                decimals.emplace(channels.rotation[axis], angle_decimals);
            }
        }
    }

    void apply_at(int frame, const std::vector<double>& row, const TrackEdit& edit) {
        const JointChannels& channels = header_.channels[edit.joint];
        if (!edit.shift.empty() && edit.shift[frame] != Vec3::Zero()) {
            const Vec3 before = values_in(row, channels.position, Vec3::Zero());
            change(frame, channels.position, before, before + edit.shift[frame]);
        }
        if (!edit.turn.empty() && edit.turn[frame].vec() != Vec3::Zero()) {
            const Vec3 before = values_in(row, channels.rotation, Vec3::Zero());
            const Quat rotation = edit.turn[frame] * from_euler(before, channels.order);
            if (rotation.coeffs().allFinite()) {
                change(frame, channels.rotation, before, angles_within(channels, rotation, before));
            }
        }
    }

    void change(int frame, const Columns& columns, const Vec3& before, const Vec3& after) {
        for (int axis = 0; axis < 3; ++axis) {
            if (columns[axis] != no_column) {
                table_.change(frame, columns[axis], before[axis], after[axis]);
            }
        }
    }

    TextSource source_;
    Header header_;
    Table table_;
    bool adds_positions_;
    std::vector<TakeInfo> takes_;
    std::vector<int> gap_columns_;  ///< As the gaps of the take are.
};

}  // namespace

}  // namespace footplant::bvh

std::unique_ptr<footplant::Document> footplant::parse_bvh(std::string bytes, const std::filesystem::path& path) {
    return std::make_unique<bvh::BvhDocument>(std::move(bytes), path);
}
