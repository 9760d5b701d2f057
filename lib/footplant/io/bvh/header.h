#pragma once

#include <array>
#include <string>
#include <vector>

#include "footplant/core/motion/euler.h"
#include "footplant/core/motion/skeleton.h"
#include "footplant/io/text_source.h"

namespace footplant::bvh {

inline constexpr int no_column = -1;

/// The column of the channel for x, y and z.
using Columns = std::array<int, 3>;
inline constexpr Columns no_columns = {no_column, no_column, no_column};

[[nodiscard]] constexpr int count_of(const Columns& columns) {
    return static_cast<int>(columns[0] != no_column) + static_cast<int>(columns[1] != no_column) +
           static_cast<int>(columns[2] != no_column);
}

struct JointChannels {
    Columns position = no_columns;
    Columns rotation = no_columns;
    Columns scale = no_columns;
    /// With two rotation channels, the axis that has none is the middle one.
    EulerOrder order = EulerOrder::xyz;
};

/// All that stands before the first row.
struct Header {
    Skeleton skeleton;
    std::vector<JointChannels> channels;  ///< By joint.
    int width = 0;                        ///< Values in a row.
    int frames = 0;                       ///< As declared.
    double frame_time = 0;                ///< In seconds. Zero if it is not usable.
    std::size_t end = 0;                  ///< Where the rows begin in the text.
    /// The first thing in it that the original format does not allow, such as "a comment". Empty if there is none.
    std::string dialect;
};

[[nodiscard]] Header parse_header(const TextSource& source);

}  // namespace footplant::bvh
