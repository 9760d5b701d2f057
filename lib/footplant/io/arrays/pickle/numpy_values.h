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

}  // namespace footplant::arrays
