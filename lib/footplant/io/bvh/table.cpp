#include "footplant/io/bvh/table.h"

#include <algorithm>
#include <cstring>
#include <limits>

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
    void put_number(double value, int decimals, char mark) { next_ = write_number(next_, value, decimals, mark); }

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
    : source_(source), rows_(std::move(rows)), changes_(rows_.width) {}

int Table::usual_decimals(int column) const {
    constexpr int samples = 8;
    int decimals = 0;
    for (int frame = rows_.frames - 1; frame >= 0; frame -= rows_.frames / samples + 1) {
        decimals = std::max(decimals, scan_number(text(frame, column)).decimals);
    }
    return decimals;
}

void Table::open_column(int column, int least_decimals) {
    ColumnChanges& changes = changes_[column];
    if (changes.values.empty()) {
        changes.values.assign(rows_.frames, std::numeric_limits<double>::quiet_NaN());
        changes.decimals = std::clamp(std::max(usual_decimals(column), least_decimals), 1, most_decimals);
    }
}

std::vector<FrameRange> Table::bridge(int column, double widest_join) {
    std::vector<FrameRange> gaps;
    bridge_gaps(
        rows_.frames, 1, widest_join, [&](int frame, int /*value*/) { return value(frame, column); },
        [&](FrameRange gap, int frame, int /*value*/, double stand_in) {
            gaps.resize(gaps.size() + (frame == gap.start ? 1 : 0), gap);
            stand_ins_[{column, frame}] = stand_in;
        });
    return gaps;
}

void Table::fill(int column, FrameRange frames) {
    ColumnChanges& changes = changes_[column];
    for (int frame = frames.start; frame < frames.end; ++frame) {
        if (const auto stand_in = stand_ins_.extract({column, frame})) {
            changes.values[frame] = static_cast<double>(in_last_decimals(stand_in.mapped(), changes.decimals)) /
                                    powers_of_ten[changes.decimals];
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
    ColumnChanges& changes = changes_[column];
    const std::int64_t scaled = in_last_decimals(after, changes.decimals);
    if (scaled != in_last_decimals(before, changes.decimals)) {
        changes.values[frame] = static_cast<double>(scaled) / powers_of_ten[changes.decimals];
    }
}

void Table::write(const ByteSink& sink) const {
    std::vector<int> columns;
    for (int column = 0; column < rows_.width; ++column) {
        if (!changes_[column].values.empty()) {
            columns.push_back(column);
        }
    }
    const char mark = rows_.decimal_mark == '\0' ? '.' : rows_.decimal_mark;
    BlockWriter writer(source_, sink);
    const char* copied = source_.text().data();
    const std::size_t height = std::min(rows_at_a_time, rows_.frames);
    std::vector<double> block(columns.size() * height);
    for (int frame = 0; frame < rows_.frames; ++frame) {
        const int row = frame % rows_at_a_time;
        for (std::size_t index = 0; index < columns.size() && row == 0; ++index) {
            std::copy_n(&changes_[columns[index]].values[frame], std::min(rows_at_a_time, rows_.frames - frame),
                        &block[index * height]);
        }
        for (std::size_t index = 0; index < columns.size(); ++index) {
            const int column = columns[index];
            const double value = block[index * height + row];
            if (std::isnan(value)) {
                continue;
            }
            const char* const old = text(frame, column);
            writer.copy(copied, old);
            if (!is_blank(old[-1]) && value >= 0) {  // Only its minus sign parted it from the value before.
                writer.put_blank();
            }
            writer.put_number(value, changes_[column].decimals, mark);
            copied = end_of_number(old);
        }
    }
    writer.copy(copied, source_.text().data() + source_.text().size());
    writer.flush();
}

}  // namespace footplant::bvh
