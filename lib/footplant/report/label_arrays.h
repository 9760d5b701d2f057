#pragma once

// Contacts as an array with a row per frame, and the columns heel, toe for each foot.

#include "footplant/io/arrays/nd_array.h"
#include "footplant/options.h"

namespace footplant {

/// In rows: 1 where that point is still.
[[nodiscard]] std::vector<float> contact_rows(const TakeResult& take);

/// A value of at least 0.5 means still. Throws Error with a message that begins with the array's name.
[[nodiscard]] std::vector<FootLabels> labels_from_array(const arrays::NdArray& array, const TakeResult& take);

}  // namespace footplant
