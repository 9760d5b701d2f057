// The stored form of a curve's keys.

#include <algorithm>
#include <bit>
#include <cmath>

#include "footplant/io/fbx/curve.h"
#include "footplant/io/fbx/key_flags.h"
#include "footplant/io/limits.h"

namespace footplant::fbx {
namespace {

constexpr std::int32_t key_version = 4008;

std::uint32_t flags_of(const Segment& segment) {
    switch (segment.shape) {
        case Segment::Shape::linear:
            return key_flags::linear | key_flags::automatic;
        case Segment::Shape::hold:
            return key_flags::constant;
        case Segment::Shape::jump:
            return key_flags::constant | key_flags::constant_next;
        case Segment::Shape::cubic:
            break;
    }
    return key_flags::cubic | key_flags::user | key_flags::broken |
           (segment.out_weight == Segment::plain_weight ? 0 : key_flags::weighted_out) |
           (segment.in_weight == Segment::plain_weight ? 0 : key_flags::weighted_next_in);
}

std::array<std::uint32_t, 4> data_of(const Segment& segment) {
    const auto slope = [](double value) {
        return std::bit_cast<std::uint32_t>(std::abs(value) < limits::magnitude ? static_cast<float>(value) : 0.0F);
    };
    const auto weight = [](double value) {
        return static_cast<std::uint32_t>(
            std::lround((value > 0 ? std::min(value, 1.0) : 0) * key_flags::weight_scale));
    };
    return {slope(segment.out_slope), slope(segment.in_slope),
            weight(segment.out_weight) | weight(segment.in_weight) << key_flags::weight_bits, 0};
}

std::vector<float> floats_of(const FloatBits& data) {
    std::vector<float> floats(data.bits.size());
    std::transform(data.bits.begin(), data.bits.end(), floats.begin(),
                   [](std::uint32_t bits) { return std::bit_cast<float>(bits); });
    return floats;
}

Record array_record(std::string name, Field array) {
    Record record{std::move(name)};
    record.fields.emplace_back(std::move(array));
    return record;
}

}  // namespace

std::vector<Tick> read_key_times(const Tree& tree, NodeId node) {
    constexpr Tick latest = Tick{1} << 60;  // Nine months, and far enough from overflow for sums of times.
    const NodeId array = tree.child(node, "KeyTime");
    if (tree.first_value(array).integer > limits::frames) {
        tree.fail_at(tree.nodes[node].begin,
                     "a curve has more than the limit of " + std::to_string(limits::frames) + " keys; split the take");
    }
    std::vector<Tick> times = read_array<Tick>(tree, array);
    if (!std::is_sorted(times.begin(), times.end())) {
        tree.damaged_at(tree.nodes[array].begin, "the keys of a curve are out of order");
    }
    if (!times.empty() && (times.front() < -latest || times.back() > latest)) {
        tree.damaged_at(tree.nodes[array].begin, "a key lies months away from the start");
    }
    return times;
}

bool has_plain_attributes(const Tree& tree, NodeId node) {
    const Value version = tree.first_value(tree.child(node, "KeyVer"));
    return !tree.binary && version.is_number() && version.integer < key_version;
}

std::vector<Record> key_records(const std::vector<Key>& keys, bool plain_attributes) {
    std::vector<Tick> times(keys.size());
    std::vector<float> values(keys.size());
    std::vector<std::int32_t> flags;
    std::vector<std::int32_t> runs;
    FloatBits data;
    for (std::size_t key = 0; key < keys.size(); ++key) {
        times[key] = keys[key].time;
        values[key] = keys[key].value;
        const Segment& onward = keys[key].onward;
        if (key == 0 || onward.shape == Segment::Shape::cubic || onward.shape != keys[key - 1].onward.shape) {
            const auto floats = data_of(onward);
            data.bits.insert(data.bits.end(), floats.begin(), floats.end());
            flags.push_back(static_cast<std::int32_t>(flags_of(onward)));
            runs.push_back(0);
        }
        ++runs.back();
    }
    std::vector<Record> records;
    records.push_back(array_record("KeyTime", std::move(times)));
    records.push_back(array_record("KeyValueFloat", std::move(values)));
    records.push_back(array_record("KeyAttrFlags", std::move(flags)));
    records.push_back(array_record("KeyAttrDataFloat", plain_attributes ? Field(floats_of(data)) : Field(data)));
    records.push_back(array_record("KeyAttrRefCount", std::move(runs)));
    return records;
}

Record curve_record(std::int64_t id, const std::vector<Key>& keys) {
    Record curve{"AnimationCurve", {id, ObjectName{"", "AnimCurve"}, ""}, key_records(keys, false)};
    curve.children.insert(curve.children.begin(),
                          {{"Default", {double{keys.front().value}}}, {"KeyVer", {key_version}}});
    return curve;
}

}  // namespace footplant::fbx
