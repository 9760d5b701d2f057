#pragma once

// Opcodes that put a value on the stack. They use no memo, so they may stand anywhere.

#include "footplant/io/arrays/pickle/pickle.h"

namespace footplant::arrays {

[[nodiscard]] std::string pickled_text(std::string_view text);
/// An array like `original`, with `values` in row-major order.
[[nodiscard]] std::string pickled_array(const PickledValue& original, std::string_view values);
/// A tensor like `original`, whose values are in row-major order in the storage of that key.
[[nodiscard]] std::string pickled_tensor(const PickledValue& original, const std::string& key);

}  // namespace footplant::arrays
