#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "footplant/options.h"
#include "footplant/result.h"

namespace footplant {

/// A NumPy file of float32 with a row per frame and the columns heel, toe for each foot: 1 where that point is still.
/// For a biped this is the column order of HumanML3D.
[[nodiscard]] std::string contacts_npy(const TakeResult& take);

/// Reads labels for `take` from an array of that shape: of booleans, integers or floats, in either byte order and
/// either layout. A value of at least 0.5 means still. Throws Error with a message that begins with `name`.
[[nodiscard]] std::vector<FootLabels> labels_from_npy(std::string_view bytes, const std::string& name,
                                                      const TakeResult& take);

}  // namespace footplant
