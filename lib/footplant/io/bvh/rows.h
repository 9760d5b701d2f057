#pragma once

#include <set>
#include <string>

#include "footplant/io/bvh/offsets.h"
#include "footplant/io/text_source.h"

namespace footplant::bvh {

/// Where each value of the motion stands in the text. All have been checked to be numbers, and none has been converted.
struct RowIndex {
    Offsets starts;  ///< Row after row.
    int width = 0;
    int frames = 0;
    char decimal_mark = '\0';  ///< Null if no value has one.
    /// The first thing among the rows that the original format does not allow. Empty if there is none.
    std::string dialect;
    std::set<int> columns_with_gaps;  ///< Those with a value that is not finite.

    [[nodiscard]] std::size_t start(int frame, int column) const {
        return starts[static_cast<std::size_t>(frame) * width + column];
    }
};

/// Indexes the text from `offset` on. Throws Error for a damaged row, or if there are fewer than `declared_frames`.
[[nodiscard]] RowIndex index_rows(const TextSource& source, std::size_t offset, int width, int declared_frames);

}  // namespace footplant::bvh
