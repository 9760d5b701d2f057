#pragma once

// NumPy's .npy: a header that is a Python dictionary, and then the values.

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace footplant::arrays {

using Shape = std::vector<std::size_t>;

inline constexpr std::string_view npy_magic = "\x93NUMPY";

/// As in "(120, 22, 3)".
[[nodiscard]] std::string shape_text(const Shape& shape);

/// Whether `bytes` are an .npy of Python objects, which is to say a pickle.
[[nodiscard]] bool holds_objects(std::string_view bytes);

/// From the first bytes of an .npy. Nothing if it is none, or does not hold floats.
[[nodiscard]] std::optional<Shape> shape_of_floats(std::string_view start);

/// An array of booleans, integers or floats, in either byte order and either layout, within the bytes of its file.
class NpyArray {
public:
    /// Throws Error, beginning with `name`, unless `bytes` are a whole array of numbers.
    NpyArray(std::string bytes, const std::string& name);
    /// Zeros, as float32.
    explicit NpyArray(const Shape& shape);

    [[nodiscard]] const Shape& shape() const { return shape_; }
    [[nodiscard]] std::size_t size() const { return size_; }
    /// What a message about it begins with.
    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] bool is_changed() const { return is_changed_; }
    [[nodiscard]] bool is_float() const { return kind_ == 'f'; }
    /// The whole file, with the values that were set.
    [[nodiscard]] const std::string& bytes() const { return bytes_; }

    /// `index` counts as C does, with the last axis fastest, whatever the layout in the file.
    [[nodiscard]] double at(std::size_t index) const;
    /// Rounds `value` to the array's type.
    void set(std::size_t index, double value);

    /// From now on the NaN at `index` reads as `value`, and `set` changes only that.
    void stand_in(std::size_t index, double value) { stand_ins_[index] = value; }
    /// Writes what stands in at `index`, if anything does.
    void fill(std::size_t index);

private:
    [[nodiscard]] double stored(std::size_t index) const;
    [[nodiscard]] std::size_t offset_of(std::size_t index) const;

    std::string bytes_;
    std::map<std::size_t, double> stand_ins_;
    std::string name_;
    Shape shape_;
    std::size_t size_ = 1;
    std::size_t data_ = 0;  ///< The offset of the first value.
    std::size_t item_size_ = 1;
    char kind_ = 'f';
    bool is_big_endian_ = false;
    bool is_column_major_ = false;
    bool is_changed_ = false;
};

}  // namespace footplant::arrays
