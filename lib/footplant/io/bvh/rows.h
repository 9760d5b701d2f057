#pragma once

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "footplant/core/motion/packet.h"
#include "footplant/io/bvh/numbers.h"
#include "footplant/io/text_source.h"

namespace footplant::bvh {

/// Where the values of the motion stand in the text. All have been checked to be numbers, and none has been converted.
struct RowIndex {
    /// A long clip has millions of values, so only one in this many has its place stored.
    static constexpr std::size_t stride = 16;

    std::vector<std::uint32_t> starts;  ///< Row after row.
    int width = 0;
    int frames = 0;
    char decimal_mark = '\0';  ///< Null if no value has one.
    /// The first thing among the rows that the original format does not allow. Empty if there is none.
    std::string dialect;
    std::set<int> columns_with_gaps;  ///< Those with a value that is not finite.
};

/// Finds values in the text of a motion. It is quickest when they are taken in their order.
class Cursor {
public:
    Cursor(const TextSource& source, const RowIndex& rows)
        : text_(source.text().data()), end_(text_ + source.text().size()), rows_(rows) {}

    /// Where a value begins.
    const char* seek(int frame, int column) {
        const std::size_t index = index_of(frame, column);
        if (at_ == nullptr || index - next_ > index % RowIndex::stride) {
            at_ = text_ + rows_.starts[index / RowIndex::stride];
            next_ = index - index % RowIndex::stride;
        }
        for (skip_to_value(); next_ < index; skip_to_value()) {
            skip();
        }
        return at_;
    }
    /// Prefetches the text of `columns` in a row that will soon be read.
    void prefetch_row(int frame, const std::vector<int>& columns) const {
        constexpr std::ptrdiff_t cache_line = 64;
        for (std::size_t i = 0; i < columns.size() && frame < rows_.frames; i += RowIndex::stride / 2) {
            const char* const first = text_ + rows_.starts[index_of(frame, columns[i]) / RowIndex::stride];
            for (std::ptrdiff_t offset = 0; offset < std::min(3 * cache_line, end_ - first); offset += cache_line) {
                prefetch(first + offset);
            }
        }
    }
    /// Passes the value that was sought, and returns its end.
    const char* skip() {
        ++next_;
        return at_ = end_of_number(at_, end_);
    }
    [[nodiscard]] double read(int frame, int column) {
        const char* const start = seek(frame, column);
        skip();
        return value_at(start, end_);
    }

private:
    [[nodiscard]] std::size_t index_of(int frame, int column) const {
        return static_cast<std::size_t>(frame) * rows_.width + column;
    }

    /// Passes blanks and comments.
    void skip_to_value() {
        for (;; ++at_) {
            if (*at_ == '#' || *at_ == '/') {
                at_ = std::find_if(at_, end_, [](char letter) { return letter == '\n' || letter == '\r'; });
            }
            if (*at_ > ' ') {
                return;
            }
        }
    }

    const char* text_;
    const char* end_;
    const RowIndex& rows_;
    const char* at_ = nullptr;  ///< At value `next_`, or between it and the one before.
    std::size_t next_ = 0;
};

/// Indexes the text from `offset` on. Throws Error for a damaged row, or if there are fewer than `declared_frames`.
[[nodiscard]] RowIndex index_rows(const TextSource& source, std::size_t offset, int width, int declared_frames);

}  // namespace footplant::bvh
