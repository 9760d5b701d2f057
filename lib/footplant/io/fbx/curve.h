#pragma once

#include <span>

#include "footplant/io/fbx/patch.h"

namespace footplant::fbx {

/// A time in the file's own unit.
using Tick = std::int64_t;

/// The way from one key to the next.
struct Segment {
    enum class Shape : std::uint8_t { linear, cubic, hold, jump };  ///< `jump` takes the next key's value at once.
    static constexpr double plain_weight = 1.0 / 3;

    Shape shape = Shape::linear;
    double out_slope = 0;              ///< Of a cubic as it leaves its key, per second.
    double in_slope = 0;               ///< Of a cubic as it reaches the next key.
    double out_weight = plain_weight;  ///< The share of the segment's time that each handle spans.
    double in_weight = plain_weight;
};

/// A key that is yet to be written.
struct Key {
    Tick time = 0;
    float value = 0;
    Segment onward;
};

/// The key times of the AnimationCurve in `node`. Throws Error unless they ascend and are within the limits.
[[nodiscard]] std::vector<Tick> read_key_times(const Tree& tree, NodeId node);

/// Whether the AnimationCurve in `node` is of the old kind, whose attributes are spelled as floats in ASCII files.
/// Newer ones spell their bits as integers.
[[nodiscard]] bool has_plain_attributes(const Tree& tree, NodeId node);

/// The five arrays that hold `keys` in an AnimationCurve.
[[nodiscard]] std::vector<Record> key_records(const std::vector<Key>& keys, bool plain_attributes);

/// A whole AnimationCurve of one or more `keys`.
[[nodiscard]] Record curve_record(std::int64_t id, const std::vector<Key>& keys);

/// One animated number, evaluated as Autodesk's SDK does it.
class Curve {
public:
    /// `times` are the key times of `node`, and must outlive this.
    Curve(const Tree& tree, NodeId node, std::span<const Tick> times, double ticks_per_second);

    [[nodiscard]] std::span<const Tick> times() const { return times_; }
    [[nodiscard]] const std::vector<float>& values() const { return values_; }
    /// Whether it has keys, and one value at all times.
    [[nodiscard]] bool is_flat() const { return flat_; }

    /// Its value at each of `ticks`, which ascend. It must have keys.
    [[nodiscard]] std::vector<double> sample(std::span<const Tick> ticks) const;
    /// Whether a reader that joins the keys with straight lines would be wrong at any of `ticks`.
    [[nodiscard]] bool bends_at(std::span<const Tick> ticks) const;

    /// Keys that give the same curve up to `time`, and all lie before it.
    [[nodiscard]] std::vector<Key> keys_before(Tick time) const;
    /// Keys that give the same curve from `time` on. The first lies at `time`.
    [[nodiscard]] std::vector<Key> keys_from(Tick time) const;

    /// What a curve does before its first key or after its last.
    struct Extrapolation {
        char kind = 'C';            ///< Constant, Repeat, repeat And add, Mirror, or Keep the slope.
        std::int64_t repeats = -1;  ///< Negative for no end.
    };

private:
    /// What a run of keys shares.
    struct Attribute {
        std::uint32_t flags = 0;
        std::array<std::uint32_t, 4> data{};
    };

    void read_attributes(const Tree& tree, NodeId node);
    [[nodiscard]] const Attribute& attribute(std::size_t key) const;
    [[nodiscard]] double seconds(std::size_t key) const;  ///< From `key` to the next.
    [[nodiscard]] double chord(std::size_t key) const;    ///< The mean slope from `key` to the next.
    [[nodiscard]] double weight(std::size_t key, bool outgoing) const;
    [[nodiscard]] double slope(std::size_t key, bool outgoing) const;
    [[nodiscard]] double auto_slope(std::size_t key, std::uint32_t flags, double bias) const;
    [[nodiscard]] double tcb_slope(std::size_t key, bool outgoing) const;
    [[nodiscard]] Segment segment(std::size_t key) const;
    /// The two parts of the segment of `key`, cut at `time`.
    [[nodiscard]] std::pair<Key, Key> split(std::size_t key, Tick time) const;
    [[nodiscard]] double within(std::size_t key, Tick time) const;
    [[nodiscard]] double outside(Tick time) const;
    /// The values of the run of keys that lie on `ticks`, one on each. Empty if there is no such run.
    [[nodiscard]] std::span<const float> keys_on(std::span<const Tick> ticks) const;
    /// The last key at or before `time`, or the first. The search begins at `start`.
    [[nodiscard]] std::size_t key_at(Tick time, std::size_t start) const;

    double ticks_per_second_;
    Tick tolerance_;
    std::span<const Tick> times_;
    std::vector<float> values_;
    std::vector<Attribute> attributes_;
    std::vector<std::uint32_t> attribute_of_key_;  ///< Empty if there is only one.
    Extrapolation before_;
    Extrapolation after_;
    bool flat_ = false;
};

}  // namespace footplant::fbx
