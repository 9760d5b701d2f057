#pragma once

// An array of numbers within the bytes that hold it, whatever kind of file those are.

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace footplant::arrays {

using Shape = std::vector<std::size_t>;

/// As in "(120, 22, 3)".
[[nodiscard]] std::string shape_text(const Shape& shape);
/// The values in an array of `shape`. It is just past the limit of a file's bytes if it would be more.
[[nodiscard]] std::size_t size_of(const Shape& shape);
/// In values, of an array with no gaps. The last axis is the fastest unless it `is_column_major`.
[[nodiscard]] Shape dense_strides(const Shape& shape, bool is_column_major = false);

[[nodiscard]] std::uint64_t unsigned_from(std::string_view bytes, bool is_big_endian = false);
/// The lowest `size` bytes of `value`, the least first.
[[nodiscard]] std::string little_endian(std::uint64_t value, std::size_t size);

/// A boolean, an integer or a float.
struct ValueType {
    char kind = 'f';  ///< As NumPy has it: b, i, u or f.
    std::size_t size = sizeof(double);
    bool is_big_endian = false;
};

/// From NumPy's name for it, such as "<f4". Throws Error, beginning with `place`, for any other type.
[[nodiscard]] ValueType value_type(std::string_view name, const std::string& place);

/// The strings in the `bytes` of an array whose type NumPy calls `name`, such as "<U26". None for other types.
[[nodiscard]] std::vector<std::string> strings_in(std::string_view bytes, std::string_view name);

/// Bytes that arrays lie in.
struct Storage {
    std::string bytes;
    bool is_changed = false;
};

/// How an array lies in its bytes.
struct Arrangement {
    ValueType type;
    Shape shape;
    Shape strides;  ///< In values.
};

/// The statistics by which a model's features were normalised: real = stored * deviation + mean.
struct Normalisation {
    std::vector<double> mean;
    std::vector<double> deviation;
    std::size_t stride = 1;  ///< From one feature to the next, as NdArray::at counts.
};

/// A copy of it is another view of the same values.
class NdArray {
public:
    /// Within `bytes`, which are a part of `storage`. Throws Error, beginning with `name`, unless they hold all of it.
    NdArray(std::shared_ptr<Storage> storage, std::string_view bytes, Arrangement arrangement, std::string name);
    /// In the caller's memory, which must outlive it.
    NdArray(void* first, Arrangement arrangement, std::string name);
    /// Numbers that lie in no file, and so cannot be cleaned.
    NdArray(const std::vector<double>& values, const Shape& shape, std::string name);

    [[nodiscard]] const Shape& shape() const { return arrangement_.shape; }
    [[nodiscard]] const ValueType& type() const { return arrangement_.type; }
    [[nodiscard]] std::size_t size() const { return size_; }
    /// What a message about it begins with.
    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] bool is_float() const { return type().kind == 'f'; }
    [[nodiscard]] bool is_writable() const { return is_writable_; }

    /// `index` counts as C does, with the last axis fastest, whatever the layout in the file.
    [[nodiscard]] double at(std::size_t index) const;
    /// Rounds `value` to the array's type.
    void set(std::size_t index, double value);
    /// The stored values in the order of their indices.
    [[nodiscard]] std::string dense_bytes() const;

    /// From now on `at` and `set` are in real units. An empty one undoes that.
    void denormalise(Normalisation normalisation) { normalisation_ = std::move(normalisation); }
    /// The view that begins at feature `first`. `strides` are as `at` counts, and the last is that of the features.
    [[nodiscard]] NdArray features(std::size_t first, Shape shape, const Shape& strides) const;

    /// From now on the NaN at `index` reads as `value`, and `set` changes only that.
    void stand_in(std::size_t index, double value) { stand_ins_[index] = value; }
    /// Writes what stands in at `index`, if anything does.
    void fill(std::size_t index);

private:
    [[nodiscard]] double stored(std::size_t index) const;
    /// In values from the first.
    [[nodiscard]] std::size_t place_of(std::size_t index) const;
    [[nodiscard]] std::size_t feature_of(std::size_t index) const;

    std::shared_ptr<Storage> storage_ = std::make_shared<Storage>();
    char* first_;
    Arrangement arrangement_;
    std::string name_;
    std::size_t size_;
    bool is_row_major_;
    bool is_writable_ = true;
    Normalisation normalisation_;
    std::map<std::size_t, double> stand_ins_;
};

}  // namespace footplant::arrays
