#pragma once

#include <array>
#include <vector>

#include "footplant/preview/scene.h"

namespace footplant::preview {

/// Width and height. data/preview/index_row.js draws to the same.
inline constexpr std::array<int, 2> thumbnail_size = {360, 120};

/// Where a toe was planted and where it left, as x and y in the picture: before cleaning, and then after.
using Footprint = std::array<int, 8>;

/// The few contacts about the one that slid most, from above, turned to lie along the picture.
[[nodiscard]] std::vector<Footprint> thumbnail_of(const Scene& scene, const TakeResult& take);

}  // namespace footplant::preview
