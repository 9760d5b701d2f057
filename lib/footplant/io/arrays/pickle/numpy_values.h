#pragma once

// How NumPy, joblib and PyTorch describe an array in a pickle.

#include "footplant/io/arrays/pickle/pickle.h"

namespace footplant::arrays {

struct PickledType {
    std::string name;  ///< As NumPy has it, such as "<f4".
    std::size_t size = 0;
    bool has_objects = false;
};

struct PickledArray {
    PickledType type;
    Shape shape;
    Shape strides;  ///< In values.
    /// What holds its values: bytes, text of which each character is a byte, joblib's wrapper, or a `storage`.
    const PickledValue* values = nullptr;
    std::size_t first = 0;  ///< Within a `storage`, in values.
};

// These give nothing for a value that is not of their kind.
[[nodiscard]] std::optional<PickledType> type_of(const PickledValue& dtype);
[[nodiscard]] std::optional<Shape> shape_in(const PickledValue& tuple);
/// Of an array, a tensor or one of NumPy's scalars.
[[nodiscard]] std::optional<PickledArray> array_of(const PickledValue& value);

/// The object in an array that holds just one, which is how `numpy.save` stores a dictionary. Otherwise `value`.
[[nodiscard]] const PickledValue* unwrapped(const PickledValue* value);

// Opcodes that put a value on the stack. They use no memo, so they may stand anywhere.
[[nodiscard]] std::string pickled_text(std::string_view text);
/// An array like `original`, with `values` in row-major order.
[[nodiscard]] std::string pickled_array(const PickledValue& original, std::string_view values);
/// A tensor like `original`, whose values are in row-major order in the storage of that key.
[[nodiscard]] std::string pickled_tensor(const PickledValue& original, const std::string& key);

}  // namespace footplant::arrays
