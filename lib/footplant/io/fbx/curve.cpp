// Autodesk's SDK works out automatic and TCB tangents as it evaluates, by rules that it does not publish. These follow
// what the ufbx project found out about them, and tests/interop holds them to the SDK.

#include "footplant/io/fbx/curve.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "footplant/io/fbx/key_flags.h"

namespace footplant::fbx {
namespace {

using Shape = Segment::Shape;
using Bezier = std::array<double, 4>;

double mix(double from, double to, double share) {
    return from + (to - from) * share;
}

/// The parts of `curve` before and after the parameter `at`, by de Casteljau's construction.
std::pair<Bezier, Bezier> divide(const Bezier& curve, double at) {
    const double first = mix(curve[0], curve[1], at);
    const double middle = mix(curve[1], curve[2], at);
    const double last = mix(curve[2], curve[3], at);
    const double before = mix(first, middle, at);
    const double after = mix(middle, last, at);
    const double point = mix(before, after, at);
    return {{curve[0], first, before, point}, {point, after, last, curve[3]}};
}

/// Time over a cubic segment, from 0 to 1.
Bezier time_curve(const Segment& segment) {
    return {0, segment.out_weight, 1 - segment.in_weight, 1};
}

Bezier value_curve(const Segment& segment, double from, double to, double seconds) {
    return {from, from + segment.out_slope * segment.out_weight * seconds,
            to - segment.in_slope * segment.in_weight * seconds, to};
}

/// The parameter at which a cubic segment has used `share` of its time.
double parameter_at(const Segment& segment, double share) {
    constexpr int halvings = 36;
    if (segment.out_weight == Segment::plain_weight && segment.in_weight == Segment::plain_weight) {
        return share;
    }
    const Bezier time = time_curve(segment);
    double low = 0;
    double high = 1;
    for (int step = 0; step < halvings; ++step) {
        const double middle = (low + high) / 2;
        (divide(time, middle).first.back() < share ? low : high) = middle;
    }
    return (low + high) / 2;
}

/// The segment with these control points, whose times are in shares of `seconds`.
Segment cubic_through(const Bezier& time, const Bezier& value, double seconds) {
    constexpr double rounding = 1e-9;
    const auto slope = [&](int from, int to) {
        return time[to] > time[from] ? (value[to] - value[from]) / ((time[to] - time[from]) * seconds) : 0;
    };
    const auto weight = [&](int from, int to) {
        const double share = (time[to] - time[from]) / (time[3] - time[0]);
        return std::abs(share - Segment::plain_weight) < rounding ? Segment::plain_weight : share;
    };
    return {Shape::cubic, slope(0, 1), slope(2, 3), weight(0, 1), weight(2, 3)};
}

/// The mean of two slopes, leaning toward one by `bias` percent. Past a point it grows with the square of that.
double biased_slope(double before, double after, double bias) {
    constexpr double percent = 100;
    constexpr double steep_lean = 5;
    constexpr double steep_gain = 40;
    const double lean = std::abs(bias) / percent;
    const double mean = (before + after) / 2;
    const double target = bias > 0 ? after : before;
    const double excess = std::max(0.0, lean - steep_lean);
    return mix(mean, target, lean) + std::copysign(steep_gain * excess * excess, target == mean ? bias : target - mean);
}

Curve::Extrapolation read_extrapolation(const Tree& tree, NodeId node) {
    const Value kind = tree.first_value(tree.child(node, "Type"));
    const Value repeats = tree.first_value(tree.child(node, "Repetition"));
    const char letter =
        kind.kind == Value::Kind::text && !kind.bytes.empty() ? kind.bytes.front() : static_cast<char>(kind.integer);
    const bool known = std::string_view("RAMK").find(letter) != std::string_view::npos;
    return {known ? letter : 'C', repeats.kind == Value::Kind::integer ? repeats.integer : -1};
}

/// Times this close, a microsecond or so, are one: exporters round a frame's time in different ways.
Tick same_time_tolerance(double ticks_per_second) {
    constexpr double microsecond = 1e-6;
    return static_cast<Tick>(ticks_per_second * microsecond);
}

}  // namespace

Curve::Curve(const Tree& tree, NodeId node, std::span<const Tick> times, double ticks_per_second)
    : ticks_per_second_(ticks_per_second),
      tolerance_(same_time_tolerance(ticks_per_second)),
      times_(times),
      before_(read_extrapolation(tree, tree.child(node, "Pre-Extrapolation"))),
      after_(read_extrapolation(tree, tree.child(node, "Post-Extrapolation"))) {
    const NodeId values = tree.child(node, "KeyValueFloat");
    if (tree.first_value(values).integer != std::ssize(times_)) {
        tree.damaged_at(tree.nodes[node].begin, "a curve does not have a value for each key");
    }
    if (times_.empty()) {
        return;
    }
    values_ = read_array<float>(tree, values);
    read_attributes(tree, node);
    flat_ = std::ranges::all_of(values_, [&](float value) { return value == values_.front(); });
    for (std::size_t key = 0; flat_ && key + 1 < times_.size(); ++key) {
        const Segment onward = segment(key);
        flat_ = onward.out_slope == 0 && onward.in_slope == 0;
    }
}

void Curve::read_attributes(const Tree& tree, NodeId node) {
    const NodeId flags_node = tree.child(node, "KeyAttrFlags");
    const NodeId runs_node = tree.child(node, "KeyAttrRefCount");
    const NodeId data_node = tree.child(node, "KeyAttrDataFloat");
    const std::int64_t count = tree.first_value(flags_node).integer;
    if (count == 0) {
        attributes_.push_back({.flags = key_flags::linear});
        return;
    }
    const auto fail = [&] { tree.damaged_at(tree.nodes[node].begin, "a curve's attributes do not match its keys"); };
    if (count < 0 || count > std::ssize(times_) || tree.first_value(runs_node).integer != count ||
        tree.first_value(data_node).integer != count * std::ssize(Attribute().data)) {
        fail();
    }
    const std::vector<std::uint32_t> data = read_float_bits(tree, data_node, !has_plain_attributes(tree, node));
    auto floats = data.begin();
    for (const std::int32_t flags : read_array<std::int32_t>(tree, flags_node)) {
        Attribute& added = attributes_.emplace_back(Attribute{.flags = static_cast<std::uint32_t>(flags)});
        std::copy_n(floats, added.data.size(), added.data.begin());
        floats += std::ssize(added.data);
    }
    if (count == 1) {
        return;
    }
    const std::vector<std::int32_t> runs = read_array<std::int32_t>(tree, runs_node);
    for (std::uint32_t run = 0; run < runs.size(); ++run) {
        const std::size_t length = std::min<std::size_t>(runs[run], times_.size() - attribute_of_key_.size());
        attribute_of_key_.insert(attribute_of_key_.end(), length, run);
    }
    if (attribute_of_key_.size() != times_.size()) {
        fail();
    }
}

const Curve::Attribute& Curve::attribute(std::size_t key) const {
    return attributes_[attribute_of_key_.empty() ? 0 : attribute_of_key_[key]];
}

double Curve::seconds(std::size_t key) const {
    return static_cast<double>(times_[key + 1] - times_[key]) / ticks_per_second_;
}

double Curve::chord(std::size_t key) const {
    return times_[key + 1] > times_[key] ? (double{values_[key + 1]} - values_[key]) / seconds(key) : 0;
}

double Curve::weight(std::size_t key, bool outgoing) const {
    const Attribute& stored = attribute(outgoing ? key : key - 1);
    if ((stored.flags & (outgoing ? key_flags::weighted_out : key_flags::weighted_next_in)) == 0) {
        return Segment::plain_weight;
    }
    const std::uint32_t both = stored.data[key_flags::weights_slot];
    return static_cast<std::uint16_t>(outgoing ? both : both >> key_flags::weight_bits) / key_flags::weight_scale;
}

double Curve::slope(std::size_t key, bool outgoing) const {
    // A key that is not cubic has no tangent mode, so a cubic that reaches it goes on in its own.
    const std::size_t owner = (attribute(key).flags & key_flags::cubic) != 0 ? key : key - 1;
    const std::uint32_t flags = attribute(owner).flags;
    const double stored = std::bit_cast<float>(outgoing ? attribute(key).data[key_flags::out_slope_slot]
                                                        : attribute(key - 1).data[key_flags::next_in_slope_slot]);
    if ((flags & key_flags::user) != 0) {
        return stored;
    }
    if ((flags & key_flags::tcb) != 0) {
        const bool runs_on = (attribute(key).flags & key_flags::linear) != 0 && key + 1 < times_.size();
        return owner == key ? tcb_slope(key, outgoing) : (runs_on ? chord(key) : 0);
    }
    return (flags & key_flags::automatic) != 0 ? auto_slope(key, flags, outgoing ? stored : -stored) : 0;
}

double Curve::auto_slope(std::size_t key, std::uint32_t flags, double bias) const {
    constexpr double level = 1e-4;
    constexpr double no_bias = 1e-2;
    const bool at_end = key == 0 || key + 1 == times_.size();
    const std::size_t previous = key == 0 ? key : key - 1;
    const std::size_t next = key + 1 == times_.size() ? previous : key;
    const double before = chord(previous);
    const double after = chord(next);
    if ((flags & key_flags::clamp) != 0 &&
        std::min(std::abs(before * seconds(previous)), std::abs(after * seconds(next))) <= level) {
        return 0;
    }
    const double span = seconds(previous) + seconds(next);
    const double across = mix(after, before, span > 0 ? seconds(previous) / span : 0);
    if ((flags & key_flags::no_overshoot) == key_flags::no_overshoot) {
        const double steepest = std::min(std::abs(before), std::abs(after)) / Segment::plain_weight;
        return at_end || !(before * after > 0) ? 0 : std::clamp(across, -steepest, steepest);
    }
    return (flags & key_flags::time_independent) != 0 && std::abs(bias) < no_bias ? across
                                                                                  : biased_slope(before, after, bias);
}

double Curve::tcb_slope(std::size_t key, bool outgoing) const {
    const auto& data = attribute(key).data;
    const double tension = std::bit_cast<float>(data[0]);
    const double continuity = (outgoing ? 1.0 : -1.0) * std::bit_cast<float>(data[1]);
    const double bias = std::bit_cast<float>(data[2]);
    const bool first = key == 0;
    const bool last = key + 1 == times_.size();
    const double before = first ? 0 : chord(key - 1) * (1 + continuity) * (1 + bias);
    const double after = last ? 0 : chord(key) * (1 - continuity) * (1 - bias);
    return (1 - tension) * (before + after) / (first || last ? 1 : 2);
}

Segment Curve::segment(std::size_t key) const {
    const std::uint32_t flags = attribute(key).flags;
    if ((flags & key_flags::constant) != 0) {
        return {(flags & key_flags::constant_next) != 0 ? Shape::jump : Shape::hold};
    }
    if ((flags & key_flags::cubic) == 0 || key + 1 == times_.size()) {
        return {};
    }
    return {Shape::cubic, slope(key, true), slope(key + 1, false), weight(key, true), weight(key + 1, false)};
}

std::pair<Key, Key> Curve::split(std::size_t key, Tick time) const {
    const Segment whole = segment(key);
    Key first{times_[key], values_[key], whole};
    Key second{time, static_cast<float>(within(key, time)), whole};
    if (whole.shape == Shape::cubic) {
        const double at =
            parameter_at(whole, static_cast<double>(time - times_[key]) / ticks_per_second_ / seconds(key));
        const auto times = divide(time_curve(whole), at);
        const auto values = divide(value_curve(whole, values_[key], values_[key + 1], seconds(key)), at);
        first.onward = cubic_through(times.first, values.first, seconds(key));
        second.onward = cubic_through(times.second, values.second, seconds(key));
    }
    return {first, second};
}

double Curve::within(std::size_t key, Tick time) const {
    if (time - times_[key] <= tolerance_ || key + 1 == times_.size()) {
        return values_[key];
    }
    const double share = static_cast<double>(time - times_[key]) / static_cast<double>(times_[key + 1] - times_[key]);
    const Segment onward = segment(key);
    switch (onward.shape) {
        case Shape::hold:
            return values_[key];
        case Shape::jump:
            return values_[key + 1];
        case Shape::linear:
            return mix(values_[key], values_[key + 1], share);
        case Shape::cubic:
            break;
    }
    const Bezier curve = value_curve(onward, values_[key], values_[key + 1], seconds(key));
    return divide(curve, parameter_at(onward, share)).first.back();
}

double Curve::outside(Tick time) const {
    const bool early = time < times_.front();
    const Extrapolation& rule = early ? before_ : after_;
    const double edge = early ? values_.front() : values_.back();
    const Tick period = times_.back() - times_.front();
    if (rule.kind == 'C' || period == 0) {
        return edge;
    }
    const double direction = early ? -1 : 1;
    Tick distance = early ? times_.front() - time : time - times_.back();
    if (rule.kind == 'K') {
        const std::size_t key = early ? 0 : times_.size() - 2;
        const Segment end = segment(key);
        const double kept = end.shape == Shape::linear ? chord(key) : (early ? end.out_slope : end.in_slope);
        return edge + direction * kept * static_cast<double>(distance) / ticks_per_second_;
    }
    if (rule.repeats >= 0 && distance / period >= rule.repeats) {
        distance = rule.repeats * period;
    }
    if (distance == 0) {
        return edge;
    }
    const Tick cycle = (distance - 1) / period + 1;  // Counted outward, from 1.
    const Tick into = distance - (cycle - 1) * period;
    const bool backward = early != (rule.kind == 'M' && cycle % 2 == 1);
    if (rule.kind == 'R' && into == period && cycle != rule.repeats) {
        return early ? values_.back() : values_.front();
    }
    const Tick inside = backward ? times_.back() - into : times_.front() + into;
    const double gain = rule.kind == 'A' ? double{values_.back()} - values_.front() : 0;
    return within(key_at(inside, 0), inside) + direction * gain * static_cast<double>(cycle);
}

std::size_t Curve::key_at(Tick time, std::size_t start) const {
    const Tick reach = time + tolerance_;
    if (start + 2 < times_.size() && times_[start + 2] > reach) {
        return times_[start + 1] > reach ? start : start + 1;
    }
    const auto next = std::upper_bound(times_.begin() + static_cast<std::ptrdiff_t>(start) + 1, times_.end(), reach);
    return static_cast<std::size_t>(next - times_.begin()) - 1;
}

std::span<const float> Curve::keys_on(std::span<const Tick> ticks) const {
    const std::size_t first = ticks.empty() ? 0 : key_at(ticks.front(), 0);
    const auto is_on = [&](Tick tick, Tick time) { return std::abs(tick - time) <= tolerance_; };
    if (ticks.size() > times_.size() - first || !std::equal(ticks.begin(), ticks.end(), &times_[first], is_on)) {
        return {};
    }
    return std::span(values_).subspan(first, ticks.size());
}

std::vector<double> Curve::sample(std::span<const Tick> ticks) const {
    if (const std::span<const float> keys = keys_on(ticks); !keys.empty()) {
        return {keys.begin(), keys.end()};
    }
    std::vector<double> samples(ticks.size());
    std::size_t key = 0;
    for (std::size_t index = 0; index < ticks.size(); ++index) {
        const Tick time = ticks[index];
        key = key_at(time, key);
        const bool keyed = time >= times_.front() - tolerance_ && time <= times_.back() + tolerance_;
        samples[index] = keyed ? within(key, time) : outside(time);
    }
    return samples;
}

bool Curve::bends_at(std::span<const Tick> ticks) const {
    constexpr double unseen = 1e-4;  // In degrees, or in the file's unit.
    if (flat_ || times_.empty() || !keys_on(ticks).empty()) {
        return false;
    }
    const std::vector<double> samples = sample(ticks);
    std::size_t key = 0;
    for (std::size_t index = 0; index < ticks.size(); ++index) {
        key = key_at(ticks[index], key);
        double straight = values_[key];
        if (key + 1 < times_.size() && ticks[index] - times_[key] > tolerance_) {
            straight += chord(key) * static_cast<double>(ticks[index] - times_[key]) / ticks_per_second_;
        }
        if (std::abs(samples[index] - straight) > unseen) {
            return true;
        }
    }
    return false;
}

std::vector<Key> Curve::keys_before(Tick time) const {
    std::vector<Key> keys;
    for (std::size_t key = 0; key < times_.size() && times_[key] < time - tolerance_; ++key) {
        const bool cut = key + 1 < times_.size() && times_[key + 1] > time + tolerance_;
        keys.push_back(cut ? split(key, time).first : Key{times_[key], values_[key], segment(key)});
    }
    return keys;
}

std::vector<Key> Curve::keys_from(Tick time) const {
    std::vector<Key> keys{{time, static_cast<float>(sample({&time, 1}).front())}};
    std::size_t key = key_at(time, 0);
    if (times_[key] <= time + tolerance_) {
        if (key + 1 < times_.size()) {
            keys.front().onward = times_[key] < time - tolerance_ ? split(key, time).second.onward : segment(key);
        }
        ++key;
    }
    for (; key < times_.size(); ++key) {
        keys.push_back({times_[key], values_[key], segment(key)});
    }
    return keys;
}

}  // namespace footplant::fbx
