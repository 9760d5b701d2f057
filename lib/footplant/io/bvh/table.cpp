#include "footplant/io/bvh/table.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>

#include "footplant/io/gaps.h"
#include "footplant/io/limits.h"

namespace footplant::bvh {
namespace {

/// Gathers small pieces of text into blocks for the sink.
class BlockWriter {
public:
    BlockWriter(const TextSource& source, const ByteSink& sink)
        : source_(source), sink_(sink), block_(block_size + longest_number + 1), next_(block_.data()) {}

    /// Afterwards there is room for a blank and a number.
    void copy(const char* begin, const char* end) {
        const auto size = static_cast<std::size_t>(end - begin);
        if (filled() + size > block_size) {
            flush();
        }
        if (size > block_size) {
            source_.encode({begin, size}, sink_);
        } else if (size == 1) {  // The blank between two changed values, by far the commonest piece.
            *next_++ = *begin;
        } else {
            next_ = std::copy(begin, end, next_);
        }
    }

    void put_blank() { *next_++ = ' '; }
    void put_number(const Decimal& number, char mark) { next_ = number.write(next_, mark); }

    void flush() {
        source_.encode({block_.data(), filled()}, sink_);
        next_ = block_.data();
    }

private:
    static constexpr std::size_t block_size = std::size_t{1} << 17;

    [[nodiscard]] std::size_t filled() const { return next_ - block_.data(); }

    const TextSource& source_;
    const ByteSink& sink_;
    std::vector<char> block_;
    char* next_;
};

}  // namespace

Table::Table(const TextSource& source, RowIndex rows)
    : source_(source), rows_(std::move(rows)), columns_(rows_.width) {}

double Table::stand_in(int frame, int column) const {
    const auto found = stand_ins_.find({column, frame});
    return found == stand_ins_.end() ? NAN : found->second;
}

void Table::read(int frame, const std::vector<int>& columns, Cursor& cursor, std::vector<double>& row) const {
    for (const int column : columns) {
        row[column] = value(frame, column, cursor);
    }
}

int Table::usual_decimals(int column) const {
    constexpr int samples = 8;
    int decimals = 0;
    for (int frame = rows_.frames - 1; frame >= 0; frame -= rows_.frames / samples + 1) {
        decimals = std::max(decimals, scan_number(cursor().seek(frame, column)).decimals);
    }
    return decimals;
}

void Table::open_columns(const std::map<int, int>& least_decimals) {
    const std::vector<int> earlier = open_;
    for (const auto& [column, least] : least_decimals) {
        if (!columns_[column].is_open()) {
            columns_[column].decimals = std::clamp(std::max(usual_decimals(column), least), 1, most_decimals);
            open_.push_back(column);
        }
    }
    std::ranges::sort(open_);
    for (int place = 0; place < std::ssize(open_); ++place) {
        columns_[open_[place]].place = place;
    }
    const std::vector<double> kept = std::exchange(changes_, std::vector<double>(rows_.frames * open_.size(), NAN));
    for (std::size_t i = 0; i < kept.size(); ++i) {
        changes_[cell_of(static_cast<int>(i / earlier.size()), earlier[i % earlier.size()])] = kept[i];
    }
}

std::vector<FrameRange> Table::bridge(int column, double widest_join) {
    std::vector<FrameRange> gaps;
    Cursor place = cursor();
    bridge_gaps(
        rows_.frames, 1, widest_join, [&](int frame, int /*value*/) { return value(frame, column, place); },
        [&](FrameRange gap, int frame, int /*value*/, double stand_in) {
            gaps.resize(gaps.size() + (frame == gap.start ? 1 : 0), gap);
            stand_ins_[{column, frame}] = stand_in;
        });
    return gaps;
}

void Table::fill(int column, FrameRange frames) {
    const int decimals = columns_[column].decimals;
    for (int frame = frames.start; frame < frames.end; ++frame) {
        if (const auto stand_in = stand_ins_.extract({column, frame})) {
            changes_[cell_of(frame, column)] =
                static_cast<double>(in_last_decimals(stand_in.mapped(), decimals)) / powers_of_ten[decimals];
        }
    }
}

void Table::change(int frame, int column, double before, double after) {
    if (const auto stand_in = stand_ins_.find({column, frame}); stand_in != stand_ins_.end()) {
        stand_in->second = after;
        return;
    }
    if (!(std::abs(before) <= limits::magnitude && std::abs(after) <= limits::magnitude)) {
        return;
    }
    const int decimals = columns_[column].decimals;
    const std::int64_t scaled = in_last_decimals(after, decimals);
    if (scaled != in_last_decimals(before, decimals)) {
        changes_[cell_of(frame, column)] = static_cast<double>(scaled) / powers_of_ten[decimals];
    }
}

void Table::write(const ByteSink& sink) const {
    const char mark = rows_.decimal_mark == '\0' ? '.' : rows_.decimal_mark;
    BlockWriter writer(source_, sink);
    const char* copied = source_.text().data();
    Cursor place = cursor();
    std::vector<std::optional<Decimal>> row(open_.size());
    for (int frame = 0; frame < rows_.frames; ++frame) {
        place.prefetch_row(frame + 2, open_);
        for (std::size_t i = 0; i < row.size(); ++i) {
            const double value = changes_[frame * row.size() + i];
            row[i].reset();
            if (!std::isnan(value)) {
                row[i].emplace(value, columns_[open_[i]].decimals);
            }
        }
        for (std::size_t i = 0; i < row.size(); ++i) {
            if (const std::optional<Decimal>& number = row[i]) {
                const char* const old = place.seek(frame, open_[i]);
                writer.copy(std::exchange(copied, place.skip()), old);
                if (old[-1] > ' ' && !number->is_negative()) {  // Only its minus sign parted it from the value before.
                    writer.put_blank();
                }
                writer.put_number(*number, mark);
            }
        }
    }
    writer.copy(copied, source_.text().data() + source_.text().size());
    writer.flush();
}

}  // namespace footplant::bvh
