#pragma once

// NumPy's .npy: a header that is a Python dictionary, and then the values.

#include "footplant/io/arrays/nd_array.h"

namespace footplant::arrays {

/// Where the pickle begins, if `bytes` are an .npy of Python objects.
[[nodiscard]] std::optional<std::size_t> start_of_objects(std::string_view bytes);

/// From the first bytes of an .npy. Nothing if it is none, or does not hold floats.
[[nodiscard]] std::optional<Shape> shape_of_floats(std::string_view start);

/// None unless `file` is an .npy of strings.
[[nodiscard]] std::vector<std::string> strings_in_npy(std::string_view file);

/// The array within `file`. Throws Error, beginning with `name`, unless that is a whole array of numbers.
[[nodiscard]] NdArray array_in_npy(const std::shared_ptr<Storage>& file, const std::string& name);
[[nodiscard]] inline NdArray array_in_npy(std::string file, const std::string& name) {
    return array_in_npy(std::make_shared<Storage>(Storage{std::move(file)}), name);
}

/// A file of float32.
[[nodiscard]] std::string npy_of_zeros(const Shape& shape);

}  // namespace footplant::arrays
